// Numbers and times as people read them, the same in every view.
const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const AGE_UNITS = [
  ['year', 'y', 365 * DAY],
  ['month', 'mo', 30 * DAY],
  ['week', 'w', 7 * DAY],
  ['day', 'd', DAY],
  ['hour', 'h', HOUR],
  ['minute', 'm', MINUTE],
] as const;

/** Not Intl, whose first use costs a short-lived process 15 ms. */
function groupDigits(digits: string): string {
  return digits.replace(/^-?\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
}

export function formatCount(count: number): string {
  return groupDigits(count.toFixed(0));
}

export function plural(count: number, noun: string, nouns: string = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}

/** An amount above zero never reads as zero. */
export function formatCost(usd: number): string {
  if (usd > 0 && usd < 0.00005) return '<$0.0001';
  return `$${groupDigits(usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2))}`;
}

export function formatTokens(count: number): string {
  const [size, suffix] = (
    [
      [1e9, 'B'],
      [1e6, 'M'],
      [1e3, 'k'],
    ] as const
  ).find(([unit]) => count >= unit * 0.9995) ?? [1, ''];
  return `${Number((count / size).toPrecision(3))}${suffix}`;
}

export function formatPercent(fraction: number): string {
  return `${groupDigits((fraction * 100).toFixed(fraction > 0 && fraction < 0.1 ? 1 : 0))}%`;
}

export function formatBytes(bytes: number): string {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(2)} GB`;
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function formatDuration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return `${minutes} min`;
  return minutes < 48 * 60
    ? `${Math.floor(minutes / 60)} h ${minutes % 60} min`
    : plural(Math.round(minutes / 1440), 'day');
}

/** "2 days ago", or "2d" in the short style. */
export function formatAge(time: number, style: 'long' | 'short' = 'long', now: number = Date.now()): string {
  const unit = AGE_UNITS.find(([, , size]) => now - time >= size);
  if (!unit) return style === 'long' ? 'just now' : 'now';
  const count = Math.floor((now - time) / unit[2]);
  return style === 'long' ? `${plural(count, unit[0])} ago` : `${count}${unit[1]}`;
}

const pad = (value: number): string => String(value).padStart(2, '0');

/** The local day, as YYYY-MM-DD. */
export function formatDay(time: number): string {
  const date = new Date(time);
  return `${date.getFullYear()}-${pad(date.getMonth() + 1)}-${pad(date.getDate())}`;
}

export function formatDateTime(time: number): string {
  const date = new Date(time);
  return `${formatDay(time)} ${pad(date.getHours())}:${pad(date.getMinutes())}`;
}

/** As YYYY-MM-DD HH:MM:SS, and empty for a time that no date can hold. */
export function formatUtc(time: number): string {
  return (new Date(time).toJSON() ?? '').replace('T', ' ').slice(0, 19);
}

/** Local midnight, `days` after the day of `time`. Days are not all 24 hours long. */
export function startOfDay(time: number, days: number = 0): number {
  const date = new Date(time);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + days).getTime();
}

export function oneLine(text: string, length: number = 200): string {
  const line = text
    .slice(0, length * 8)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  return clip(line, length);
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
