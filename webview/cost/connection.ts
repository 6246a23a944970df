import type { CostHost, CostPage, CostTarget } from '../../src/shared/pages';
import { connect } from '../shared/host';

declare global {
  interface WindowEventMap {
    'show-costs': CustomEvent<CostTarget>;
    indexing: CustomEvent<number>;
  }
}

export const { host, ask } = connect<CostHost, CostPage>({
  historyChanged: () => dispatchEvent(new Event('history-changed')),
  indexing: (done, total) => dispatchEvent(new CustomEvent('indexing', { detail: done / total })),
  show: (detail) => dispatchEvent(new CustomEvent('show-costs', { detail })),
});
