import { startOfDay } from '../shared/format';
import { InputError } from './query';

const NUMERIC_DATE = /^(\d{1,4})[./-](\d{1,2})(?:[./-](\d{1,4}))?\.?$/;
const AGO = /^(\d+)\s*(h|d|w|mo|m|y)$/i;
const UNITS = { h: 'hours', d: 'days', w: 'weeks', mo: 'months', m: 'months', y: 'years' };

function localDay(text: string, year: number, month: number, day: number): number {
  const date = new Date(year, month - 1, day);
  if (date.getMonth() !== month - 1 || date.getDate() !== day)
    throw new InputError(`"${text}" is not a date in the calendar.`);
  return date.getTime();
}

function numericDate(text: string, [first = '', second = '', third]: string[]): number {
  if (first.length === 4) return localDay(text, +first, +second, +(third ?? 1));
  const year = third === undefined ? new Date().getFullYear() : +third < 100 ? 2000 + +third : +third;
  // Dots are never written month first.
  const isDayFirst = +first > 12 || text.includes('.');
  if (!isDayFirst && +second <= 12 && +first !== +second) {
    const [a, b] = [first.padStart(2, '0'), second.padStart(2, '0')];
    throw new InputError(`"${text}" is ambiguous: write ${year}-${a}-${b} or ${year}-${b}-${a}.`);
  }
  return isDayFirst ? localDay(text, year, +second, +first) : localDay(text, year, +first, +second);
}

/** The start of the time that a person wrote: a local day, unless they gave a time of day. */
export async function parseDate(written: string, now: number = Date.now()): Promise<number> {
  const text = written.normalize('NFKC').trim();
  if (/^\d{12,13}$/.test(text)) return Number(text);
  if (/^\d{4}$/.test(text)) return localDay(text, +text, 1, 1);
  const numeric =
    NUMERIC_DATE.exec(text) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(text) ?? /^(\d{4})年(\d+)月(?:(\d+)日)?$/.exec(text);
  if (numeric) return numericDate(text, numeric.slice(1));

  const [, datePart, timePart] = /^(\d{1,2}[./-]\d{1,2}[./-]\d{2,4}),? (.+)$/.exec(text) ?? [];
  const day = datePart ? await parseDate(datePart, now) : now;
  const [, count, unit = ''] = AGO.exec(text) ?? [];
  const phrase = count
    ? `${count} ${UNITS[unit.toLowerCase() as keyof typeof UNITS]} ago`
    : (timePart ?? text.replace(/(?<=[a-z]{3})[-_]|[-_](?=[a-z]{3})/gi, ' '));
  const { casual } = await import('chrono-node/en');
  const [result] = casual.parse(phrase, new Date(day));
  if (!result || result.text.length < phrase.length - 1) {
    throw new InputError(`"${written}" is not a date. Try 2026-12-31, "Dec 31", yesterday or 7d.`);
  }

  const { start } = result;
  const date = start.date();
  // History lies behind us, so a bare weekday or month means the last one.
  if (date.getTime() >= startOfDay(now, 1) && !start.isCertain('year')) {
    if (start.isCertain('weekday')) date.setDate(date.getDate() - 7);
    else date.setFullYear(date.getFullYear() - 1);
  }
  return start.isCertain('hour') ? date.getTime() : startOfDay(date.getTime());
}
