import { expect, test } from 'vitest';
import { lensOn } from '../../support/lens';
import { WrittenHistory } from '../../support/written-history';

test('keeps apart the costs of projects whose folders have the same name', async () => {
  const history = new WrittenHistory('1.x');
  for (const [index, directory] of [
    '/work/api',
    '/work/api',
    '/play/api',
    '/a/x/web',
    '/b/x/web',
    '/work/blog',
  ].entries()) {
    history.session(`ses_${index}`, { directory }).reply(`ses_${index}`);
  }
  const lens = lensOn(history.save().dataDir);
  const { groups } = await lens.ask('token-usage', { by: 'project' });
  expect(Object.fromEntries(groups.map(({ key, cost }) => [key, cost]))).toEqual({
    'work/api': 2,
    'play/api': 1,
    '/a/x/web': 1,
    '/b/x/web': 1,
    blog: 1,
  });
  expect((await lens.ask('token-usage', { project: 'play/api' })).total.cost).toBe(1);
});
