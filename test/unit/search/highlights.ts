import type { Hit } from '../../../src/queries/search/hits';

export const highlighted = ({ snippet, highlights }: Hit) => highlights.map((range) => snippet.slice(...range));
