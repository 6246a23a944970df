import { expect, test } from 'vitest';
import { lensOn } from '../../support/lens';
import { command, edit, WrittenHistory } from '../../support/written-history';

test.each(['1.x', '2.x'])('searches all of a long %s session that keeps changing', async (layout) => {
  const history = new WrittenHistory(layout).session('ses_long');
  for (let turn = 1; turn <= 120; turn++) {
    history.prompt('ses_long', `question q${turn}x`, { id: `msg_${turn}` });
    history.reply('ses_long', { model: `m${turn}m`, calls: turn === 2 ? [edit('/work/shop/early.ts')] : [] });
  }
  const lens = lensOn(history.save().dataDir);
  const found = async (query) => (await lens.ask('search', { query, limit: 0 })).hits.length;
  expect(await found('question')).toBe(120);

  for (const word of ['first', 'second']) {
    history.reply('ses_long', { calls: [command('make', `${word} arrival`)] }).save();
    expect(await found(`${word} arrival file:early.ts`)).toBe(1);
  }
  expect(await lens.ask('search', { query: 'question' })).toMatchObject({ searched: 1, total: 1 });
  for (const turn of [1, 25, 26, 50, 51, 120]) expect(await found(`q${turn}x model:m${turn}m`)).toBe(1);
  expect((await lens.ask('grep', { pattern: 'question q\\d+', limit: 0 })).hits).toHaveLength(120);

  const [table, id] = layout === '1.x' ? ['part', 'message_id'] : ['session_message', 'id'];
  history.sql(`UPDATE ${table} SET data = replace(data, 'question', 'rewritten') WHERE ${id} = 'msg_3'`);
  history.touch('ses_long').save();
  expect([await found('question'), await found('rewritten')]).toEqual([119, 1]);
});
