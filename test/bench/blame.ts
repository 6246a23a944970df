import { join } from 'node:path';
import { type BlameScore, scoreGeneratedHistories, scoreRecordedHistories } from '../support/blame-accuracy';
import { AuthoredFile } from '../support/blame-accuracy/authored-file';
import { Code } from '../support/blame-accuracy/code';
import { writeFileHistory } from '../support/blame-accuracy/generated';
import { withScratchLens } from '../support/blame-accuracy/scratch';
import { ScriptedHistory } from '../support/scripted-history';
import { Random } from './generator/random';
import { type Measurement, median, ms, percent, timed } from './measurement';

const HISTORIES = 40;
const LARGE_FILE = { lines: 2000, sessions: 85 };

function accuracy(name: string, { claimed, right, written }: BlameScore): Measurement[] {
  return [
    percent(`${name}: right, of ${claimed} lines claimed`, (100 * right) / claimed),
    percent(`${name}: claimed rightly, of ${written} lines that agents wrote`, (100 * right) / written),
  ];
}

async function timeLargeFile(seed: number): Promise<Measurement[]> {
  const rows: Measurement[] = [];
  await withScratchLens(async (folder, lens) => {
    const random = new Random(seed);
    const file = new AuthoredFile('/home/dev/shop/src/large.ts', random, new Code(random));
    while (file.lines.length < LARGE_FILE.lines) file.addFunctions(null, 10);
    const history = new ScriptedHistory(join(folder, 'data'), '1.x');
    writeFileHistory(history, file, LARGE_FILE.sessions);
    history.close();
    const { edited } = await lens.ask('file-history', { path: file.path });
    const name = `${file.lines.length} lines with ${edited.flatMap(({ touches }) => touches).length} edits`;
    const blame = () => timed(() => lens.ask('blame', { path: file.path, text: file.text }));
    rows.push(ms(`${name}, first time`, await blame(), 200), ms(`${name}, again`, await median(5, blame), 200));
  });
  return rows;
}

/** On histories of its own, whose true authors are known. */
export async function measureBlame(seed: number): Promise<Measurement[]> {
  const seeds = Array.from({ length: HISTORIES }, (_, index) => seed * 1000 + index);
  return [
    ...accuracy('Recorded', await scoreRecordedHistories()),
    ...accuracy('Generated', await scoreGeneratedHistories(seeds)),
    ...(await timeLargeFile(seed)),
  ];
}
