import type { Pattern } from './matching';

/** A place in history. Commands take one, and tree rows and search hits are one. */
export interface SessionLink {
  sessionId: string;
  messageId?: string | null;
  part?: number;
  /** What to highlight there. */
  pattern?: Pattern;
  /** The `opencode export` file that holds the session, when it is not in the open history. */
  file?: string;
}

/** One file's side of one tool call. */
export interface EditLink {
  sessionId: string;
  messageId: string;
  part: number;
  path: string;
  file?: string;
}

export function linkPath({ sessionId, messageId }: SessionLink): string {
  return ['/session', sessionId, ...(messageId ? ['message', messageId] : [])].join('/');
}

/** Reads a copied link, or a bare session id. */
export function parseLink(text: string): SessionLink | undefined {
  const [, sessionId, messageId] =
    /^(?:\S*\/session\/)?(ses_[\w-]{12,})(?:\/message\/([\w-]+))?\/?(?:\?\S*)?$/.exec(text.trim()) ?? [];
  return sessionId ? { sessionId, messageId } : undefined;
}
