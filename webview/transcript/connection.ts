import type { SessionLink } from '../../src/shared/links';
import type { TranscriptHost, TranscriptPage, TranscriptStatus } from '../../src/shared/pages';
import { connect } from '../shared/host';

declare global {
  interface WindowEventMap {
    'history-changed': Event;
    'show-link': CustomEvent<SessionLink>;
    'status-changed': CustomEvent<TranscriptStatus>;
  }
}

export const { host, ask } = connect<TranscriptHost, TranscriptPage>({
  historyChanged: () => dispatchEvent(new Event('history-changed')),
  indexing: () => {}, // a transcript never waits for an index
  show: (detail) => dispatchEvent(new CustomEvent('show-link', { detail })),
  setStatus: (detail) => dispatchEvent(new CustomEvent('status-changed', { detail })),
});
