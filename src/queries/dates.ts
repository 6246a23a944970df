import { startOfDay } from '../shared/format';
import { InputError } from './query';

const NUMERIC_DATE = /^(\d{4}|\d\d?)[./-] ?(\d\d?)(?:[./-] ?(\d{4}|\d\d?))?\.?$/;
const AGO =
  /^(?:-|last |past )?(\d{1,5}) ?(m|min(?:ute)?|h(?:ou)?r?|d(?:ay)?|w(?:eek)?|mo(?:nth)?|y(?:ea)?r?)s?(?: ago)?$/;
const CALENDAR_PERIOD = /^(this|last) (week|month|year)$/;

function localDay(text: string, year: number, month: number, day: number): number {
  const date = new Date(year, month - 1, day);
  if (date.getMonth() !== month - 1 || date.getDate() !== day)
    throw new InputError(`"${text}" is not a date in the calendar.`);
  return date.getTime();
}

function numericDate(text: string, [first = '', second = '', third]: string[], now: number): number {
  if (first.length === 4) return localDay(text, +first, +second, +(third ?? 1));
  const yearOf = (month: number, day: number): number => {
    if (third !== undefined) return +third < 100 ? 2000 + +third : +third;
    const thisYear = new Date(now).getFullYear();
    return new Date(thisYear, month - 1, day).getTime() > now ? thisYear - 1 : thisYear;
  };
  // Dots are never written month first.
  const isDayFirst = +first > 12 || text.includes('.');
  if (!isDayFirst && +second <= 12 && +first !== +second) {
    const [a, b] = [first.padStart(2, '0'), second.padStart(2, '0')];
    throw new InputError(`"${text}" is ambiguous: write ${yearOf(+a, +b)}-${a}-${b} or ${yearOf(+b, +a)}-${b}-${a}.`);
  }
  const [month, day] = isDayFirst ? [+second, +first] : [+first, +second];
  return localDay(text, yearOf(month, day), month, day);
}

/** Days and longer go by the calendar, since chrono counts 24 hours even across a change of the clocks. */
function timeAgo(text: string, count: number, unit: string, now: number): number {
  if (unit === 'm') throw new InputError(`"${text}" is ambiguous: write ${count}min or ${count}mo.`);
  if (unit.startsWith('mi')) return now - count * 60_000;
  if (unit.startsWith('h')) return now - count * 3_600_000;
  if (/^[dw]/.test(unit)) return startOfDay(now, -count * (unit.startsWith('w') ? 7 : 1));
  const today = new Date(now);
  const month = today.getMonth() - count * (unit.startsWith('y') ? 12 : 1);
  const lastDay = new Date(today.getFullYear(), month + 1, 0).getDate();
  return new Date(today.getFullYear(), month, Math.min(today.getDate(), lastDay)).getTime();
}

/** Weeks start on Monday, as in the breakdowns of cost. */
function startOfPeriod(unit: string, back: number, now: number): number {
  const today = new Date(now);
  if (unit === 'week') return startOfDay(now, -((today.getDay() + 6) % 7) - 7 * back);
  const year = today.getFullYear();
  return (unit === 'month' ? new Date(year, today.getMonth() - back) : new Date(year - back, 0)).getTime();
}

async function dateInWords(text: string, now: number): Promise<number> {
  const [, datePart, timePart] = /^(\d{1,2}[./-]\d{1,2}[./-]\d{2,4}),? (.+)$/.exec(text) ?? [];
  const day = datePart ? await parseDate(datePart, now) : now;
  const phrase = timePart ?? text.replace(/(?<=[a-z]{3})[-_]|[-_](?=[a-z]{3})/gi, ' ');
  const { casual } = await import('chrono-node/en');
  const [result] = casual.parse(phrase, new Date(day));
  if (!result || result.text.length < phrase.length - 1 || !(result.start.date().getFullYear() >= 1000)) {
    throw new InputError(`"${text}" is not a date. Try 2026-12-31, "Dec 31", yesterday or 7d.`);
  }

  const { start } = result;
  const date = start.date();
  // History lies behind us, so a bare weekday or month means the last one.
  if (!datePart && date.getTime() >= startOfDay(now, 1) && !start.isCertain('year')) {
    if (start.isCertain('weekday')) date.setDate(date.getDate() - 7);
    else date.setFullYear(date.getFullYear() - 1);
  }
  return start.isCertain('hour') ? date.getTime() : startOfDay(date.getTime());
}

/** The start of the time that a person wrote: a local day, unless they gave a time of day. */
export async function parseDate(written: string, now: number = Date.now()): Promise<number> {
  const text = written
    .normalize('NFKC')
    .replace(/[\p{Pd}−]/gu, '-')
    .replace(/\s+/g, ' ')
    .trim();
  if (/^\d{12,13}$/.test(text)) return Number(text);
  if (/^1\d{9}$/.test(text)) return Number(text) * 1000;
  if (/^\d{4}$/.test(text)) return localDay(text, +text, 1, 1);
  const numeric =
    NUMERIC_DATE.exec(text) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(text) ?? /^(\d{4})年(\d+)月(?:(\d+)日)?$/.exec(text);
  if (numeric) return numericDate(text, numeric.slice(1), now);

  const [, count, unit] = AGO.exec(text.toLowerCase()) ?? [];
  if (unit) return timeAgo(text, Number(count), unit, now);
  const [, which, period] = CALENDAR_PERIOD.exec(text.toLowerCase()) ?? [];
  return period ? startOfPeriod(period, which === 'last' ? 1 : 0, now) : dateInWords(text, now);
}
