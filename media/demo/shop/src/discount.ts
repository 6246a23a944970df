const PERCENT_OFF: Record<string, { percent: number }> = {
  WELCOME: { percent: 10 },
  WINTER: { percent: 25 },
};

export function applyDiscount(cents: number, code?: string): number {
  if (!code) return cents;
  const percent = PERCENT_OFF[code.trim().toUpperCase()]?.percent ?? 0;
  return Math.round((cents * (100 - percent)) / 100);
}
