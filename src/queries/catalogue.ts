// Every question that the product answers. The worker's calls, the commands and the reference all come from here.
import type * as z from 'zod';
import { audit } from './audit/audit';
import { storage } from './audit/storage';
import { exportSession, sessionContext } from './export/export';
import { blame } from './files/blame';
import { editDiff, sessionDiff } from './files/diffs';
import { fileHistory, fileLens } from './files/file-history';
import { fileImpact, recentFiles } from './files/file-totals';
import { editOrigins } from './files/prompts';
import { agentSearch } from './insights/agent-search';
import { sessionPatterns } from './insights/patterns';
import { sessionPlans } from './insights/plans';
import { projectContext } from './insights/project-context';
import { sessionGet } from './insights/session-get';
import { sessionSentences, sessionStory } from './insights/story';
import { sessionSynopsis } from './insights/synopsis';
import { sessionActivity, sessionErrors, toolJourney } from './insights/timeline';
import { subscribeSession, subscribeTokens } from './live/subscribe';
import { similarSessions } from './meaning/similar-sessions';
import { disableSemantic, enableSemantic, semanticState } from './meaning/switch';
import { grep } from './search/grep';
import { pastFixes } from './search/past-fixes';
import { search } from './search/search';
import { browseSessions } from './sessions/browse-sessions';
import { clearCache, diagnostics } from './sessions/diagnostics';
import { filterValues } from './sessions/filter-values';
import { listSessions } from './sessions/list-sessions';
import { liveSessions } from './sessions/live-sessions';
import { sessionDetails } from './sessions/session-details';
import { sessionCosts, sessionFacts } from './sessions/session-facts';
import { maintainCache, waitForChange } from './sessions/upkeep';
import { sql } from './sql/sql';
import { findInSession } from './transcript/find';
import { fullOutput, localFile } from './transcript/local-files';
import { transcriptMessage, transcriptOutline, transcriptPage } from './transcript/pages';
import { sessionSummary } from './transcript/summary';
import { sessionTranscript } from './transcript/transcript';
import { costDashboard } from './usage/dashboard';
import { productivity } from './usage/productivity';
import { projectPulse } from './usage/project-pulse';
import { sessionCost } from './usage/session-cost';
import { dailyTokenUsage, tokenUsage } from './usage/token-usage';

/** Offered to agents over MCP, on the command line and to the editor. */
export const tools = {
  'list-sessions': listSessions,
  'session-get': sessionGet,
  'session-synopsis': sessionSynopsis,
  'session-story': sessionStory,
  'session-activity': sessionActivity,
  'tool-journey': toolJourney,
  'session-transcript': sessionTranscript,
  'session-sentences': sessionSentences,
  'session-plans': sessionPlans,
  'session-errors': sessionErrors,
  'session-patterns': sessionPatterns,
  search,
  'agent-search': agentSearch,
  grep,
  'file-history': fileHistory,
  blame,
  'file-impact': fileImpact,
  'recent-files': recentFiles,
  'token-usage': tokenUsage,
  'daily-token-usage': dailyTokenUsage,
  productivity,
  'project-context': projectContext,
  'project-pulse': projectPulse,
  'subscribe-session': subscribeSession,
  'subscribe-tokens': subscribeTokens,
};

/** Offered on the command line and to the editor. */
export const commands = {
  ...tools,
  export: exportSession,
  'similar-sessions': similarSessions,
  'enable-semantic': enableSemantic,
  'disable-semantic': disableSemantic,
  sql,
  audit,
  storage,
};

/** The rest are for the editor alone. */
export const catalogue = {
  ...commands,
  'browse-sessions': browseSessions,
  'session-details': sessionDetails,
  'session-costs': sessionCosts,
  'session-facts': sessionFacts,
  'live-sessions': liveSessions,
  'filter-values': filterValues,
  'wait-for-change': waitForChange,
  'maintain-cache': maintainCache,
  'clear-cache': clearCache,
  diagnostics,
  'transcript-outline': transcriptOutline,
  'transcript-page': transcriptPage,
  'transcript-message': transcriptMessage,
  'session-summary': sessionSummary,
  'session-context': sessionContext,
  'find-in-session': findInSession,
  'local-file': localFile,
  'full-output': fullOutput,
  'semantic-state': semanticState,
  'past-fixes': pastFixes,
  'file-lens': fileLens,
  'edit-origins': editOrigins,
  'edit-diff': editDiff,
  'session-diff': sessionDiff,
  'cost-dashboard': costDashboard,
  'session-cost': sessionCost,
};

export type QueryName = keyof typeof catalogue;
export type CommandName = keyof typeof commands;
export type ToolName = keyof typeof tools;
export type Question<Name extends QueryName> = z.input<(typeof catalogue)[Name]['input']>;
/** `warnings` says what was skipped and why. */
export type Answer<Name extends QueryName> = z.output<(typeof catalogue)[Name]['output']> & { warnings: string[] };
