import { type BirpcReturn, createBirpc } from 'birpc';
import type { Answer, QueryName, Question } from '../../src/queries/catalogue';
import type { Page, PageHost } from '../../src/shared/pages';

const editor = acquireVsCodeApi<object>();

export type Ask = <Name extends QueryName>(name: Name, question: Question<Name>) => Promise<Answer<Name>>;

/** Called once by each page. Failures arrive as objects with a `message`. */
export function connect<Host extends object, Own extends object>(
  functions: Own & Page,
): { host: BirpcReturn<Host, object>; ask: Ask } {
  const host = createBirpc<PageHost, object>(functions, {
    post: (message) => editor.postMessage(message),
    on: (listener) => window.addEventListener('message', ({ data }) => listener(data)),
    timeout: -1,
  });
  return { host: host as unknown as BirpcReturn<Host, object>, ask: host.ask as Ask };
}

/** A page is destroyed whenever its tab is hidden, and rebuilt from this. */
export function savedState<State>(): Partial<State> {
  return editor.getState() ?? {};
}

export function saveState<State>(changes: Partial<State>): void {
  editor.setState({ ...editor.getState(), ...changes });
}

export function messageOf(error: unknown): string {
  return (error as Error).message;
}

/** The question was at fault, so asking again will not help. */
export function isRefusal(error: unknown): boolean {
  return (error as Error).cause === 'input';
}
