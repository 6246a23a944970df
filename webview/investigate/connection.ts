import type { InvestigationHost, InvestigationPage } from '../../src/shared/investigation';
import { connect } from '../shared/host';

declare global {
  interface WindowEventMap {
    'investigation-progressed': CustomEvent<{ description: string; fraction: number }>;
  }
}

export const { host } = connect<InvestigationHost, InvestigationPage>({
  changed: () => dispatchEvent(new Event('investigation-changed')),
  progressed: (description, fraction) =>
    dispatchEvent(new CustomEvent('investigation-progressed', { detail: { description, fraction } })),
  // A result is of one moment, and runs again only when asked to.
  historyChanged: () => {},
  indexing: () => {},
});
