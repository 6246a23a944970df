import { expect, test } from 'vitest';
import { lensOn } from '../../support/lens';
import { WrittenHistory } from '../../support/written-history';

const history = new WrittenHistory('1.x').session('ses_top');
for (const turn of [1, 2, 3, 4]) {
  history.session(`ses_child${turn}`, { parent_id: 'ses_top' }).prompt(`ses_child${turn}`, `errand ${turn}`);
  history.prompt('ses_top', `question ${turn}`);
  history.reply('ses_top', { calls: [{ tool: 'task', input: {}, metadata: { sessionId: `ses_child${turn}` } }] });
}
history.session('ses_deep', { parent_id: 'ses_child3' }).prompt('ses_deep', 'errand 9').save();
const exported = (turns) => lensOn(history.dataDir).ask('export', { sessionId: 'ses_top', turns });

test('exports only the chosen turns, and the subagents that they started', async () => {
  const found = (await exported('3 - 4, 1')).content.match(/(question|errand) \d/g);
  expect(found).toEqual(['question 1', 'question 3', 'question 4', 'errand 1', 'errand 3', 'errand 4', 'errand 9']);
});

test.each(['0', '5', '3-2', 'last', ''])('refuses the turns "%s"', async (turns) => {
  await expect(exported(turns)).rejects.toThrow('This session has 4.');
});
