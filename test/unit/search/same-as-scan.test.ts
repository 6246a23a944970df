import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Session } from '../../bench/generator/description';
import { lensOn } from '../../support/lens';
import { command, LAYOUTS, type ScriptedHistory } from '../../support/scripted-history';
import { scripted } from '../../support/scripted-lens';

/** Each word as written, with its plain spelling first and then the parts that also find it. */
const SPELLINGS = new Map([
  ['cart', ['cart']],
  ['Carts', ['carts']],
  ['CAFÉ', ['cafe']],
  ['cafe', ['cafe']],
  ['user', ['user']],
  ['name', ['name']],
  ['getUserName', ['getusername', 'get', 'user', 'username', 'name']],
  ['Ошибка', ['ошибка']],
  ['404', ['404']],
  ['猫', ['猫']],
]);
const PLAIN = [...new Set([...SPELLINGS.values()].flat())];

const text = fc
  .array(fc.tuple(fc.constantFrom(...SPELLINGS.keys()), fc.constantFrom(' ', '_', '.\n', '—', '("')), {
    minLength: 1,
    maxLength: 6,
  })
  .map((pairs) => pairs.flat().join(''));
const words = fc.array(fc.constantFrom(...PLAIN), { minLength: 1, maxLength: 2 });
const question = fc.record({
  phrases: fc.array(words, { maxLength: 1 }),
  excluded: fc.array(words, { maxLength: 1 }),
  prefix: fc.constantFrom('c', 'car', 'carts', 'us', 'usern', 'getu', 'n', 'ош', '4', '猫'),
  pattern: fc.constantFrom('serNam', 'art(s|_)', 'CAFÉ|шибк', 'user.name', '404\\W+猫', '^\\w+$'),
});
const change = fc.record({
  kind: fc.constantFrom('start', 'append', 'append', 'edit', 'revert', 'delete', 'fork', 'save', 'reopen'),
  target: fc.nat(),
  texts: fc.tuple(text, text, text),
  questions: fc.array(question, { minLength: 2, maxLength: 2 }),
});

function holds(passage: string, wanted: string[], isPrefix = false) {
  const found = passage.split(/[ _.\n—("]+/).map((word) => SPELLINGS.get(word) ?? []);
  if (wanted.length === 1)
    return found.flat().some((word) => (isPrefix ? word.startsWith(wanted[0]) : word === wanted[0]));
  return found.some((_, at) => wanted.every((word, index) => found[at + index]?.[0] === word));
}

/** By time and kind, which a message shares with its copies in forks. */
function passagesIn(sessions: Session[]): [string, string][] {
  const all = sessions
    .flatMap(({ turns }) => turns)
    .flatMap(({ createdAt, prompt, steps: [step] }): [string, string][] => [
      [`${createdAt} prompt`, prompt],
      [`${step.createdAt} reply`, step.reply!],
      [`${step.createdAt} tool`, `?\n${step.calls[0].output}\n`],
    ]);
  return [...new Map(all)];
}

function apply(history: ScriptedHistory, sessions: Session[], { kind, target, texts: [prompt, reply, output] }) {
  const session = sessions[target % sessions.length];
  const step = { reply, calls: [command('?', output)] };
  if (kind === 'start' || !session) {
    sessions.push(history.session({ title: '?' }, prompt, step));
  } else if (kind === 'append') {
    history.say(session, prompt, step);
  } else if (kind === 'fork') {
    sessions.push(history.fork(session));
  } else if (kind === 'edit' && !session.turns.at(-1)!.inherited) {
    const { createdAt } = session.turns.at(-1)!;
    for (const own of sessions) {
      const turn = own.turns.find((turn) => turn.createdAt === createdAt);
      if (turn) history.save(((turn.steps[0].reply = reply), own));
    }
  } else if (kind === 'revert' && session.turns.length > 1) {
    session.turns.pop();
    history.save(session);
  } else if (kind === 'delete') {
    history.remove(session);
    sessions.splice(sessions.indexOf(session), 1);
  }
}

test.each(LAYOUTS)('in %s, search and grep find what a plain scan finds, as the history changes', async (layout) => {
  let hitsCompared = 0;
  const property = fc.asyncProperty(fc.array(change, { minLength: 10, maxLength: 20 }), async (changes) => {
    const { history, lens: first, cacheDir } = scripted(layout);
    const sessions: Session[] = [];
    let lens = first;
    for (const change of changes) {
      apply(history, sessions, change);
      if (change.kind === 'save') await lens.settle();
      if (change.kind === 'reopen') lens = (lens.close(), lensOn(history.dataDir, cacheDir));

      const expectHits = ({ hits }, matches: (passage: string) => boolean) => {
        const found = hits.filter(({ kind }) => kind !== 'title').map(({ time, kind }) => `${time} ${kind}`);
        const expected = passagesIn(sessions).flatMap(([key, passage]) => (matches(passage) ? key : []));
        expect(found.sort()).toEqual(expected.sort());
        hitsCompared += found.length;
      };
      for (const { phrases, excluded, prefix, pattern } of change.questions) {
        const quoted = (words: string[]) => `"${words.join(' ')}"`;
        const query = [...phrases.map(quoted), ...excluded.map((words) => `-${quoted(words)}`), prefix].join(' ');
        expectHits(
          await lens.ask('search', { query, limit: 0 }),
          (passage) =>
            holds(passage, [prefix], true) &&
            phrases.every((words) => holds(passage, words)) &&
            !excluded.some((words) => holds(passage, words)),
        );
        expectHits(await lens.ask('grep', { pattern, case: 'match', limit: 0 }), (passage) =>
          new RegExp(pattern, 'm').test(passage),
        );
      }
    }
    lens.close();
  });
  await fc.assert(property, { seed: 1, numRuns: 4 });
  expect(hitsCompared).toBeGreaterThan(150);
});
