// How a message is described, the same in the transcript, the terminal and exports.

interface Described {
  role: 'user' | 'assistant' | 'system';
  parts: { type: string; injected?: boolean }[];
  inherited?: boolean;
  undone?: boolean;
  onlyIn?: string;
}

/** OpenCode also writes in the user's role, and that is never shown as the user's words. */
export function messageLabels({ role, parts, inherited, undone, onlyIn }: Described): {
  speaker: 'You' | 'Assistant' | 'OpenCode';
  marks: string[];
} {
  const isTyped = parts.some(({ type, injected }) => (type === 'text' && !injected) || type === 'file');
  const marks = [
    inherited && 'inherited',
    undone && 'undone',
    onlyIn && `only in the ${onlyIn === 'json' ? 'legacy' : onlyIn} copy`,
  ];
  return {
    speaker: role === 'assistant' ? 'Assistant' : role === 'user' && isTyped ? 'You' : 'OpenCode',
    marks: marks.filter((mark) => typeof mark === 'string'),
  };
}

/** "+3 −1", or nothing when no line changed. */
export function formatLineChanges({ added = 0, removed = 0 }: { added?: number; removed?: number }): string {
  return added + removed > 0 ? `+${added} −${removed}` : '';
}
