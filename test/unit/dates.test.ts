import { afterEach, describe, expect, test, vi } from 'vitest';
import { parseDate } from '../../src/queries/dates';
import { InputError } from '../../src/queries/query';
import { periodOf } from '../../src/queries/scope';

afterEach(() => vi.unstubAllEnvs());

/** A Wednesday. Like every time here that names no zone, it is local. */
const NOW = '2027-01-06T10:30';

const WRITTEN = {
  '2026-12-31T00:00': [
    ...[
      '2026-12-31',
      '2026/12/31',
      '2026.12.31.',
      '20261231',
      ' 2026-12-31 ',
      '２０２６－１２－３１',
      '2026年12月31日',
    ],
    ...['31.12.2026', '31.12.26', '31/12/2026', '12/31/2026', '12/31/26', '31-12-2026', '31. 12. 2026', '2026–12–31'],
    ...['12/31', '31.12.', 'Dec 31', 'december 31st', '31 Dec 2026', 'Dec 31, 2026', '31-Dec-2026', '31-Dec-26'],
    ...['Thu, 31 Dec 2026', 'thursday', 'last thursday', '6d', '6 days ago', '6 days', 'last 6 days', '-6d'],
  ],
  '2026-02-01T00:00': ['2026-2-1', '2026-02', '1.2.2026', 'Feb 2026', 'february', '02/2026', '2026年2月'],
  '2026-01-01T00:00': ['2026', 'last year'],
  '2027-01-01T00:00': ['1/1', 'jan 1', 'january', 'this month', 'this year', 'friday'],
  '2026-12-01T00:00': ['last month'],
  '2027-01-04T00:00': ['monday', 'this week'],
  '2026-12-28T00:00': ['last week'],
  '2027-01-05T00:00': ['yesterday', 'Yesterday', '1d'],
  '2027-01-06T00:00': ['today', 'wednesday'],
  '2027-01-07T00:00': ['tomorrow'],
  '2026-12-23T00:00': ['2w', '2 weeks ago'],
  '2026-10-06T00:00': ['3mo', '3 months ago'],
  '2026-01-06T00:00': ['1y'],
  '2024-02-29T00:00': ['Feb 29, 2024'],
  '2027-01-06T08:30': ['2h', '2 hours ago', '120min', '8:30'],
  '2027-01-06T10:30': ['now'],
  '2027-01-05T15:00': ['yesterday 3pm', 'yesterday at 15:00'],
  '2026-12-31T14:05': [
    '2026-12-31 14:05',
    '2026-12-31T14:05',
    '31.12.2026 14:05',
    '12/31/2026, 2:05 PM',
    'Dec 31 14:05',
  ],
  '2026-12-31T14:05Z': ['2026-12-31T14:05:00Z', '2026-12-31T19:50:00+05:45', '1798725900000', '1798725900'],
};

describe.each(['America/Los_Angeles', 'Asia/Kathmandu'])('in %s', (zone) => {
  test.each(Object.entries(WRITTEN))('%s is understood however it is written', async (meant, spellings) => {
    vi.stubEnv('TZ', zone);
    const read = (text) => parseDate(text, Date.parse(NOW)).then((time) => new Date(time).toString(), String);
    const results = await Promise.all(spellings.map(async (text) => [text, await read(text)]));
    expect(results.filter(([, result]) => result !== new Date(meant).toString())).toEqual([]);
  });
});

test.each([
  ['01/02/2026', 'ambiguous: write 2026-01-02 or 2026-02-01'],
  ['01/02/2026 14:00', 'ambiguous'],
  ['1/2', 'ambiguous'],
  ['30m', 'ambiguous: write 30min or 30mo'],
  ['2026-02-30', 'not a date in the calendar'],
  ['2026-13-01', 'not a date in the calendar'],
  ['2026-02-30 10:00', 'not a date'],
  ['Feb 30', 'not a date'],
  ['31.12.202', 'not a date'],
  ['soon', 'not a date'],
  ['Dec 31 or so', 'not a date'],
  ['7', 'not a date'],
  ['99999999999d', 'not a date'],
])('%j is refused, with the reason', async (text, reason) => {
  const parsed = parseDate(text, Date.parse(NOW));
  await expect(parsed).rejects.toThrow(InputError);
  await expect(parsed).rejects.toThrow(reason);
});

test('days ago are counted in the calendar, across a change of the clocks', async () => {
  vi.stubEnv('TZ', 'America/Los_Angeles');
  for (const text of ['1d', '1 day ago', 'yesterday', 'sunday']) {
    expect(await parseDate(text, Date.parse('2026-03-09T00:30-07:00')), text).toBe(
      Date.parse('2026-03-08T00:00-08:00'),
    );
  }
});

test('a month before the 31st is the last day of a shorter month', async () => {
  expect(await parseDate('1mo', Date.parse('2026-03-31T12:00'))).toBe(Date.parse('2026-02-28T00:00'));
});

test('a period that ends before it starts is refused', async () => {
  await expect(periodOf({ after: '2026-06-02', before: '2026-06-01' })).rejects.toThrow('The period is empty');
});
