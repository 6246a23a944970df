import type { Answer, CommandName } from '../../queries/catalogue';
import { printable } from '../../opencode/printable';
import { printDocument } from '../terminal';
import { printBlame, printFileHistory, printFileTotals } from './files';
import { printHits, printRankedSessions } from './hits';
import {
  printEvents,
  printPatterns,
  printPlans,
  printSentences,
  printShortened,
  printStory,
  printSynopsis,
} from './insights';
import { printAudit, printRows, printStorage } from './investigate';
import { printProjectContext, printSessions, printTranscript } from './sessions';
import { printDailyUsage, printProductivity, printPulse, printTokenUsage } from './usage';

/** The subscriptions print only JSON. */
export type PrintedName = Exclude<CommandName, `subscribe-${string}`>;

const PRINTERS: { [Name in PrintedName]: (answer: Answer<Name>) => string } = {
  'list-sessions': printSessions,
  'session-get': printShortened,
  'session-synopsis': printSynopsis,
  'session-story': printStory,
  'session-activity': ({ events, total }) => printEvents(events, total, 'No events.'),
  'tool-journey': ({ calls, total }) => printEvents(calls, total, 'No tool calls.'),
  'session-errors': ({ errors, total }) => printEvents(errors, total, 'No errors.'),
  'session-sentences': printSentences,
  'session-plans': printPlans,
  'session-patterns': printPatterns,
  'session-transcript': printTranscript,
  export: printDocument,
  search: printHits,
  'agent-search': printRankedSessions,
  grep: printHits,
  'similar-sessions': printHits,
  'enable-semantic': ({ model, folder }) =>
    `Search by meaning is on, with ${model} in ${printable(folder)}.\nThe first "search --mode hybrid" indexes your sessions, which can take minutes.`,
  'disable-semantic': () => 'Search by meaning is off. Its model and index have been removed.',
  'file-history': printFileHistory,
  blame: printBlame,
  'file-impact': printFileTotals,
  'recent-files': printFileTotals,
  'token-usage': printTokenUsage,
  'daily-token-usage': printDailyUsage,
  productivity: printProductivity,
  'project-context': printProjectContext,
  'project-pulse': printPulse,
  sql: printRows,
  audit: printAudit,
  storage: printStorage,
};

/** An answer as people read it. */
export function print<Name extends PrintedName>(name: Name, answer: Answer<Name>): string {
  return `${PRINTERS[name](answer)}\n`;
}
