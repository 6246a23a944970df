import { readFileSync, statSync, truncateSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LiveDatabase } from '../../../src/sqlite/live-database';
import { connect, copyOf, newPath, overwrite, SPILL_EARLY, WAL_MODE, withWriter, type Writer } from './databases';
import { select } from './select';

const SEED = 20270101;
const WAL_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;

const id = fc.integer({ min: 1, max: 30 });
const text = fc
  .tuple(fc.constantFrom(...'abcdef'), fc.oneof(fc.nat(300), fc.nat(20_000)))
  .map(([letter, length]) => `'${length}' || printf('%.*c', ${length}, '${letter}')`);

const statement = fc.oneof(
  { weight: 4, arbitrary: fc.tuple(id, text).map(([id, text]) => `REPLACE INTO item VALUES (${id}, ${text});`) },
  fc.tuple(id, text).map(([id, text]) => `UPDATE item SET text = ${text} WHERE id > ${id};`),
  id.map((id) => `DELETE FROM item WHERE id > ${id};`),
);

const transaction = fc.oneof(
  {
    weight: 9,
    arbitrary: fc
      .tuple(fc.array(statement, { minLength: 1, maxLength: 6 }), fc.constantFrom('COMMIT', 'COMMIT', 'ROLLBACK'))
      .map(([statements, end]) => `BEGIN; ${statements.join(' ')} ${end};`),
  },
  fc.constant('VACUUM;'),
);

const settings = fc.record({
  pageBytes: fc.constantFrom(512, 1024, 4096, 65536),
  autoVacuum: fc.constantFrom('NONE', 'FULL'),
});

const damage = fc.record({
  kind: fc.constantFrom('cut', 'flip'),
  // A byte picked from the whole log would seldom be in a header.
  region: fc.constantFrom('anywhere', 'anywhere', 'frame header', 'frame header', 'log header'),
  place: fc.noBias(fc.nat(2 ** 30)),
  bit: fc.nat(7),
});

type ValueOf<Arbitrary> = Arbitrary extends fc.Arbitrary<infer Value> ? Value : never;

function createSchema({ pageBytes, autoVacuum }: ValueOf<typeof settings>) {
  return `PRAGMA page_size = ${pageBytes}; PRAGMA auto_vacuum = ${autoVacuum}; ${WAL_MODE} ${SPILL_EARLY}
    CREATE TABLE item (id INTEGER PRIMARY KEY, text);`;
}

function spoil(walPath: string, pageBytes: number, { kind, region, place, bit }: ValueOf<typeof damage>) {
  const { size } = statSync(walPath);
  const frameBytes = FRAME_HEADER_BYTES + pageBytes;
  const frame = place % Math.floor((size - WAL_HEADER_BYTES) / frameBytes);
  const position = {
    anywhere: place % size,
    'frame header': WAL_HEADER_BYTES + frame * frameBytes + ((place >> 16) % FRAME_HEADER_BYTES),
    'log header': place % WAL_HEADER_BYTES,
  }[region];
  if (kind === 'cut') truncateSync(walPath, position);
  else overwrite(walPath, position, [readFileSync(walPath).readUInt8(position) ^ (1 << bit)]);
}

const realRows = (writer: Writer) => select(writer, 'id, text', 'item ORDER BY id');

const ourRows = (database: LiveDatabase) =>
  database.read((connection) => connection.rows('SELECT id, text FROM item ORDER BY id'));

test('from a log cut or corrupted at any byte, we recover what SQLite recovers', async () => {
  const transactions = fc.array(transaction, { minLength: 1, maxLength: 8 });
  let runsThatLostRows = 0;
  const property = fc.asyncProperty(
    settings,
    transactions,
    transactions,
    damage,
    async (settings, older, newer, damage) => {
      const original = newPath();
      const { path, intactRows } = withWriter(original, (writer) => {
        // The restart leaves frames of the older generation behind those of the newer.
        writer.exec(`${createSchema(settings)} ${older.join('')} PRAGMA wal_checkpoint(RESTART);`);
        writer.exec(`INSERT INTO item VALUES (0, 'starts the newer generation'); ${newer.join('')}`);
        return { path: copyOf(original), intactRows: realRows(writer) };
      });
      spoil(`${path}-wal`, settings.pageBytes, damage);

      const recovered = withWriter(copyOf(path), realRows);
      expect(await ourRows(new LiveDatabase(path))).toEqual(recovered);
      if (recovered.length !== intactRows.length) runsThatLostRows++;
    },
  );
  await fc.assert(property, { seed: SEED, numRuns: 200 });
  expect(runsThatLostRows).toBeGreaterThan(50);
});

test('one reader keeps up with a writer through commits, rollbacks and checkpoints', async () => {
  const checkpoint = fc.constantFrom('PASSIVE', 'RESTART', 'TRUNCATE').map((mode) => `PRAGMA wal_checkpoint(${mode});`);
  const step = fc.oneof({ weight: 3, arbitrary: transaction }, checkpoint);
  const stepsBetweenReads = fc.array(step, { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(
    settings,
    fc.array(stepsBetweenReads, { minLength: 3 }),
    async (settings, rounds) => {
      const path = newPath();
      const database = new LiveDatabase(path);
      const writer = connect(path);
      try {
        writer.exec(createSchema(settings));
        for (const steps of rounds) {
          writer.exec(steps.join(''));
          expect(await ourRows(database)).toEqual(realRows(writer));
        }
      } finally {
        writer.close();
      }
    },
  );
  await fc.assert(property, { seed: SEED, numRuns: 50 });
});
