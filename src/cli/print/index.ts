import type { Answer, CommandName } from '../../queries/catalogue';
import { printable } from '../terminal';
import { printBlame, printFileHistory, printFileTotals } from './files';
import { printHits } from './hits';
import { printSessions, printTranscript } from './sessions';
import { printDailyUsage, printProductivity, printPulse, printTokenUsage } from './usage';

const PRINTERS: { [Name in CommandName]: (answer: Answer<Name>) => string } = {
  'list-sessions': printSessions,
  'session-transcript': printTranscript,
  export: ({ content }) => (process.stdout.isTTY ? printable(content) : content).replace(/\n$/, ''),
  search: printHits,
  grep: printHits,
  'file-history': printFileHistory,
  blame: printBlame,
  'file-impact': printFileTotals,
  'recent-files': printFileTotals,
  'token-usage': printTokenUsage,
  'daily-token-usage': printDailyUsage,
  productivity: printProductivity,
  'project-pulse': printPulse,
};

/** An answer as people read it. */
export function print<Name extends CommandName>(name: Name, answer: Answer<Name>): string {
  return `${PRINTERS[name](answer)}\n`;
}
