import { randomInt } from 'node:crypto';
import { statSync, truncateSync, writeFileSync } from 'node:fs';
import { DatabaseSync } from '@photostructure/sqlite';
import type { Connection } from '../../../../src/sqlite/connection';
import { select } from '../select';
import { anyOf, oneIn, pause } from './chance';

// A database in which a mix of two commits shows. After every commit the balances add up to zero, `summary` agrees
// with the accounts, and each account's padding, which may run over several pages, ends in the account's version.

const ACCOUNTS = 400;

export type Sqlite = InstanceType<typeof DatabaseSync>;

/** SQL for a padding without its version. */
const padding = () => `printf('%.*c:', ${randomInt(oneIn(10) ? 9000 : 1200)}, 'x')`;

function addAccounts(sqlite: Sqlite, count: number) {
  const rows = Array.from({ length: count }, () => `(NULL, 0, 0, ${padding()} || 0)`);
  sqlite.exec(`INSERT INTO account VALUES ${rows.join()}`);
}

function changeBalance(sqlite: Sqlite, amount: number) {
  sqlite.exec(`UPDATE account
    SET balance = balance + ${amount}, version = version + 1, padding = ${padding()} || (version + 1)
    WHERE id = ${1 + randomInt(ACCOUNTS)}`);
}

export function createLedger(path: string, pragmas: string) {
  const sqlite = new DatabaseSync(path);
  sqlite.exec(`PRAGMA synchronous = OFF; ${pragmas}; BEGIN;
    CREATE TABLE account (id INTEGER PRIMARY KEY, balance, version, padding);
    CREATE TABLE summary (commits, accounts, versions);
    CREATE TABLE unrelated (data);
    INSERT INTO summary VALUES (0, ${ACCOUNTS}, 0)`);
  addAccounts(sqlite, ACCOUNTS);
  sqlite.exec('COMMIT');
  sqlite.close();
  writeFileSync(`${path}.commits`, '');
}

export interface Transaction {
  transfers?: number;
  resize?: 'grow' | 'shrink';
  rollsBack?: boolean;
}

/** Gives the number of commits so far. */
export function transact(sqlite: Sqlite, { transfers = 1, resize, rollsBack = false }: Transaction = {}): number {
  sqlite.exec('BEGIN IMMEDIATE');
  for (let transfer = 0; transfer < transfers; transfer++) {
    const amount = randomInt(1, 1e6);
    changeBalance(sqlite, amount);
    // What is to be rolled back does not add up, so that reading it shows even when it is read whole.
    changeBalance(sqlite, rollsBack ? amount : -amount);
  }
  if (resize === 'grow') addAccounts(sqlite, 200);
  if (resize === 'shrink') sqlite.exec(`DELETE FROM account WHERE id > ${ACCOUNTS}`);
  sqlite.exec(`UPDATE summary
    SET commits = commits + 1, accounts = (SELECT count(*) FROM account), versions = versions + ${2 * transfers}`);
  const commits = Number(select(sqlite, 'commits', 'summary')[0]![0]);
  sqlite.exec(rollsBack ? 'ROLLBACK' : 'COMMIT');
  return rollsBack ? commits - 1 : commits;
}

/** The number is kept as a file's length, which cannot be read torn. Racing writers can only lower it, which is safe. */
export function announceCommits(path: string, commits: number) {
  truncateSync(`${path}.commits`, commits);
}

/** A read that starts after this call must see at least so many commits. */
export function announcedCommits(path: string): number {
  return statSync(`${path}.commits`).size;
}

export interface Audit {
  commits: number;
  addsUp: boolean;
}

type Sums = [accounts: number, balance: number, versions: number, wrongPaddings: number];

/** Reads everything, and stalls part of the way through to give the writers time to interfere. */
export function audit(connection: Connection): Audit {
  const sumsOf = (ids: string, split: number) =>
    connection.rows<Sums>(
      `SELECT count(*), total(balance), total(version), total(ltrim(substr(padding, -12), 'x') IS NOT ':' || version)
       FROM account WHERE id ${ids} ?`,
      [split],
    )[0]!;
  const [commits, accounts, versions] = connection.rows<[number, number, number]>('SELECT * FROM summary')[0]!;
  const split = randomInt(ACCOUNTS);
  const early = sumsOf('<', split);
  pause(anyOf(0, 0, 1, 3, 10, 25));
  const late = sumsOf('>=', split);
  const expected: Sums = [accounts, 0, versions, 0];
  return { commits, addsUp: expected.every((sum, index) => early[index]! + late[index]! === sum) };
}
