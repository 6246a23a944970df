import { splitStatements } from '../../shared/sql-text';
import { InputError } from '../query';
import { MEMORY_CAP_MB } from './limits';
import { mentions } from './projection';
import { SCHEMA } from './views';

const ONLY_READS = 'Only SELECT is allowed: the history cannot be changed from here.';

/** Checked before SQLite sees it, because a PRAGMA takes effect as soon as it is parsed. */
export function theOneSelect(script: string): string {
  const [first, ...rest] = splitStatements(script);
  if (!first) throw new InputError('There is no statement to run.');
  if (rest.length > 0) throw new InputError(`Run one statement at a time; this is ${rest.length + 1}.`);
  const [word] = /^\w*/.exec(first.text) ?? [];
  if (!/^(select|with|values)$/i.test(word ?? ''))
    throw new InputError(`The statement starts with "${word || first.text[0]}". ${ONLY_READS}`);
  return first.text;
}

/** SQLite's message, with what the user needs to put the statement right. */
export function explainFailure(message: string, statement: string): string {
  const views = Object.keys(SCHEMA);
  if (message.startsWith('no such column')) {
    const columns = views
      .filter((view) => mentions(statement, view))
      .map((view) => ` The columns of opencode.${view} are: ${SCHEMA[view]?.join(', ')}.`);
    return `${message}.${columns.join('')}`;
  }
  if (message.startsWith('no such table')) return `${message}. The views in opencode are: ${views.join(', ')}.`;
  if (/readonly database|cannot modify/.test(message)) return ONLY_READS;
  if (/out of memory|memory limit/.test(message))
    return `The statement was stopped at its memory cap of ${MEMORY_CAP_MB} MB. Sort, group or join fewer rows, or smaller columns.`;
  return message;
}
