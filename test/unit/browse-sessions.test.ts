import { expect, test } from 'vitest';
import { LAYOUTS } from '../support/scripted-history';
import { scripted } from '../support/scripted-lens';

test.each(LAYOUTS)('in %s, the rows are sent again only when they would look different', async (layout) => {
  const { history, lens } = scripted(layout);
  const older = history.session({ title: 'Older' }, 'Hello');
  const session = history.session({ title: 'Newer' }, 'Hello');
  let knownRevision;
  const titles = async () => {
    const { revision, sessions } = await lens.ask('browse-sessions', { knownRevision });
    knownRevision = revision;
    return sessions?.map(({ title }) => title);
  };
  expect(await titles()).toEqual(['Newer', 'Older']);

  history.say(session, 'More');
  expect(await titles()).toBeUndefined();

  history.save(Object.assign(session, { title: 'Renamed' }));
  expect(await titles()).toEqual(['Renamed', 'Older']);

  history.say(older, 'Back again');
  expect(await titles()).toEqual(['Older', 'Renamed']);

  history.now += 60_000;
  history.say(older, 'A minute later');
  expect(await titles()).toEqual(['Older', 'Renamed']);

  history.remove(older);
  expect(await titles()).toEqual(['Renamed']);
});
