// How the audit's timeline is filtered, the same in its page and on the command line.
export const EVENT_KINDS = ['prompt', 'response', 'command', 'fetch', 'write'] as const;
export const TIMELINE_VIEWS = [...EVENT_KINDS, 'outside'] as const;

export interface TimelineFilter {
  /** `outside` is writes outside the project. */
  kind?: (typeof TIMELINE_VIEWS)[number];
  search?: string;
  /** Epoch milliseconds; `to` is exclusive. */
  from?: number;
  to?: number;
}

interface Filterable {
  time: number;
  kind: string;
  text: string;
  sessionId: string;
  outsideProject?: boolean;
}

export function filterTimeline<Event extends Filterable>(
  { timeline, titles }: { timeline: Event[]; titles: Record<string, string> },
  { kind, search = '', from = -Infinity, to = Infinity }: TimelineFilter,
): Event[] {
  const wanted = search.trim().toLowerCase();
  const has = (text: string = ''): boolean => text.toLowerCase().includes(wanted);
  return timeline.filter(
    (event) =>
      event.time >= from &&
      event.time < to &&
      (!kind || (kind === 'outside' ? event.outsideProject : event.kind === kind)) &&
      (!wanted || has(event.text) || has(titles[event.sessionId]) || has(event.sessionId)),
  );
}
