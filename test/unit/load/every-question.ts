import { catalogue } from '../../../src/queries/catalogue';

/** They wait, download, need the model or change the cache. */
const LEFT_OUT = /^(subscribe-|wait-|clear-)|semantic$|^similar-|^(local-file|full-output|edit-diff)$/;

/** Every question that reads history, with `known` and these values for the inputs that it requires. */
export function everyQuestion(known: { sessionId: string; messageId: string; path: string }) {
  const values = {
    ...known,
    ...{ query: 'zanzibar', pattern: 'zanzibar', text: 'zanzibar', selection: 'zanzibar', filter: 'tool' },
    ...{ messageIds: [known.messageId], statement: 'SELECT * FROM parts', unit: 'day', stack: 'model' },
  };
  return Object.entries(catalogue)
    .filter(([name]) => !LEFT_OUT.test(name))
    .map(([name, { input }]) => {
      const required = Object.entries(input.shape).filter(([key, field]) => key === 'text' || !field.isOptional());
      return [name, Object.fromEntries(required.map(([key]) => [key, values[key]]))] as const;
    });
}
