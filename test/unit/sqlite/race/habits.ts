import { randomInt } from 'node:crypto';
import { copyFileSync, renameSync } from 'node:fs';
import { DatabaseSync } from '@photostructure/sqlite';
import { anyOf, oneIn, pause } from './chance';
import { announceCommits, type Sqlite, transact, type Transaction } from './ledger';

/** Connects if it needs to, and gives the step that a writer process then repeats. */
type Habit = (path: string) => () => void;

const SPILL_EARLY = 'PRAGMA cache_size = 5';
const SYNC_NORMALLY = 'PRAGMA synchronous = NORMAL';

function connect(path: string, ...pragmas: string[]): Sqlite {
  const sqlite = new DatabaseSync(path);
  sqlite.exec(`PRAGMA busy_timeout = 60000; PRAGMA synchronous = OFF; PRAGMA wal_autocheckpoint = ${anyOf(100, 1000)};
    ${pragmas.join(';')}; SELECT * FROM summary`);
  return sqlite;
}

/** A reader that takes no lock gets through only in such gaps. */
const rest = (factor = 1) => pause(factor * anyOf(0, 0, 1, 3, 15));

function connected(
  pragmas: string[],
  step: (sqlite: Sqlite, write: (transaction?: Transaction) => void) => void,
): Habit {
  return (path) => {
    const sqlite = connect(path, ...pragmas);
    return () => step(sqlite, (transaction) => announceCommits(path, transact(sqlite, transaction)));
  };
}

const checkpointing = (mode: string, ...pragmas: string[]) =>
  connected(pragmas, (sqlite, write) => {
    if (oneIn(3)) sqlite.exec('INSERT INTO unrelated VALUES (zeroblob(3000))');
    else write();
    if (oneIn(8)) sqlite.exec(`PRAGMA wal_checkpoint(${mode})`);
    rest();
  });

const resizing = (vacuums: boolean) =>
  connected([], (sqlite, write) => {
    write({ resize: anyOf(undefined, undefined, 'grow', 'shrink') });
    if (vacuums && oneIn(4)) sqlite.exec('VACUUM');
    if (oneIn(3)) sqlite.exec('PRAGMA wal_checkpoint(PASSIVE)');
    rest();
  });

/** Each close folds the log into the main file and deletes it. */
function visit(path: string) {
  const sqlite = connect(path);
  for (let left = randomInt(1, 4); left > 0; left--) {
    announceCommits(path, transact(sqlite, { transfers: randomInt(1, 4) }));
    pause(randomInt(3));
  }
  sqlite.close();
  rest();
}

function replaceByRename(path: string) {
  const successor = `${path}.new`;
  copyFileSync(path, successor);
  const sqlite = connect(successor);
  const commits = transact(sqlite, { transfers: 20 });
  sqlite.exec('VACUUM');
  sqlite.close();
  renameSync(successor, path);
  announceCommits(path, commits);
  visit(path);
}

export const HABITS = {
  passive: checkpointing('PASSIVE', SYNC_NORMALLY),
  restart: checkpointing('RESTART', 'PRAGMA journal_size_limit = 20000'),
  truncate: checkpointing('TRUNCATE'),
  reopen: (path) => () => visit(path),
  rename: (path) => () => replaceByRename(path),
  vacuum: resizing(true),
  resize: resizing(false),
  spill: connected([SPILL_EARLY], (_, write) => {
    write({ transfers: randomInt(1, 150), rollsBack: oneIn(2) });
    rest();
  }),
  journal: connected([SPILL_EARLY, SYNC_NORMALLY], (_, write) => {
    write({ transfers: randomInt(1, 20), rollsBack: oneIn(2) });
    rest(3);
  }),
  longCommits: connected([SPILL_EARLY, SYNC_NORMALLY], (_, write) => {
    write({ transfers: randomInt(1, 30) });
    rest();
  }),
  /** Spends its time between writing a commit and publishing it, which is the worst moment to be killed. */
  syncedCommits: connected(['PRAGMA synchronous = FULL'], (_, write) => write({ transfers: randomInt(1, 30) })),
  /** Keeps the log's index alive, so that a killed writer's successor does not rebuild it. */
  idle: connected([], () => pause(100)),
  /** A real reader, which makes checkpoints stop half way. */
  pin: connected([], (sqlite) => {
    sqlite.exec('BEGIN; SELECT * FROM summary');
    pause(randomInt(40));
    sqlite.exec('COMMIT');
    rest();
  }),
} satisfies Record<string, Habit>;

export type HabitName = keyof typeof HABITS;
