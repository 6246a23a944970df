export { scoreGeneratedHistories } from './generated';
export { scoreRecordedHistories } from './recorded';
export type { BlameScore } from './score';
