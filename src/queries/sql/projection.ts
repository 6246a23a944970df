// Text is nearly all of a history's bytes, so a statement is given only the columns that it could observe.
import { OUTLINED_FIELDS } from '../../cache/indexes/outlines';
import { CONTENT_VIEWS, type ContentViewName } from './views';

export interface Projection {
  view: ContentViewName;
  /** In the order of each row's values. */
  columns: string[];
  /** Where `data` is only ever asked for fields by name, those fields. */
  dataFields?: string[];
  needsText: boolean;
}

const FIELD_OF_DATA =
  /\b(?:json_as_text|json_extract)\(\s*(?:\w+\.)?data\s*,\s*'(?:\$\.)?(\w+)(?:[.[][^']*)?'\s*\)|\bdata\s*->>?\s*'(?:\$\.)?(\w+)(?:[.[][^']*)?'/gi;
/** A star that is neither `count(*)` nor followed by a number, or a join on columns that it does not name. */
const EVERY_COLUMN = /\*(?!\s*[)\d])|\bnatural\b/i;

export function mentions(statement: string, name: string): boolean {
  return new RegExp(`\\b${name}\\b`, 'i').test(statement);
}

/** Errs towards more: a column's name inside a string or a comment counts as a use. */
export function project(statement: string, view: ContentViewName): Projection {
  const { columns: all, textColumns } = CONTENT_VIEWS[view];
  const isUsed = (name: string, text: string): boolean => EVERY_COLUMN.test(text) || mentions(text, name);
  const columns = Object.keys(all).filter((name) => isUsed(name, statement));
  const dataFields = isUsed('data', statement.replace(FIELD_OF_DATA, ' '))
    ? undefined
    : [...statement.matchAll(FIELD_OF_DATA)].map(([, called, arrowed]) => called ?? arrowed ?? '');
  const isOutlined = (name: string): boolean =>
    !textColumns.includes(name) ||
    (name === 'data' && Boolean(dataFields?.every((field) => OUTLINED_FIELDS.includes(field))));
  return { view, columns, dataFields, needsText: view === 'todos' || !columns.every(isOutlined) };
}
