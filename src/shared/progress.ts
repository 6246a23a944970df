import { capitalize, formatBytes, formatCount } from './format';

export function describeProgress({ activity, done, total }: { activity: string; done: number; total: number }): string {
  if (activity === 'downloading') return `Downloading: ${formatBytes(done)} of ${formatBytes(total)}`;
  return activity === 'hashing'
    ? `Hashing files: ${formatBytes(done)} of ${formatBytes(total)}`
    : `${capitalize(activity)}: ${formatCount(done)} of ${formatCount(total)} sessions`;
}
