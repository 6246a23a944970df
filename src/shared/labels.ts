// How history is described, the same in the editor, the terminal and exports.
import { capitalize, formatAge, formatCount, plural } from './format';

interface Described {
  role: 'user' | 'assistant' | 'system';
  parts: { type: string; injected?: boolean }[];
  inherited?: boolean;
  undone?: boolean;
  onlyIn?: string;
}

/** OpenCode also writes in the user's role, as an agent does to its subagent. Neither is shown as the user's words. */
export function messageLabels(
  { role, parts, inherited, undone, onlyIn }: Described,
  isSubagent: boolean,
): {
  speaker: 'You' | 'Task' | 'Assistant' | 'OpenCode';
  marks: string[];
} {
  const isTyped = parts.some(({ type, injected }) => (type === 'text' && !injected) || type === 'file');
  const asker = isSubagent ? 'Task' : 'You';
  const marks = [
    inherited && 'inherited',
    undone && 'undone',
    onlyIn && `only in the ${onlyIn === 'json' ? 'legacy' : onlyIn} copy`,
  ];
  return {
    speaker: role === 'assistant' ? 'Assistant' : role === 'user' && isTyped ? asker : 'OpenCode',
    marks: marks.filter((mark) => typeof mark === 'string'),
  };
}

/** "+3 −1", or nothing when no line changed. */
export function formatLineChanges({ added = 0, removed = 0 }: { added?: number; removed?: number }): string {
  return added + removed > 0 ? `+${added} −${removed}` : '';
}

export function isOpenTodo({ status }: { status: string }): boolean {
  return status !== 'completed' && status !== 'cancelled';
}

/** "Edited in 3 sessions · read in 5 · last 2 days ago", or nothing for an untouched file. */
export function describeTouches(counts: { edited: number; changed: number; read: number; lastAt?: number }): string {
  const kinds = (['edited', 'changed', 'read'] as const).filter((kind) => counts[kind] > 0);
  if (kinds.length === 0 || counts.lastAt === undefined) return '';
  const phrases = kinds.map((kind, index) => {
    const count = index === 0 ? plural(counts[kind], 'session') : formatCount(counts[kind]);
    return `${kind} ${kind === 'changed' ? 'during' : 'in'} ${count}`;
  });
  const age = formatAge(counts.lastAt);
  return capitalize([...phrases, age === 'just now' ? age : `last ${age}`].join(' · '));
}

/** Stands where a secret was. */
export const MASK = '[secret masked]';

export const STORED_APART = 'its content is stored apart from the session';
