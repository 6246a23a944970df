import { readFileSync, writeFileSync } from 'node:fs';
import { selectFrom } from './written-history';

/** Overwrites the first page of a table, as a failing disk might. Returns a function that restores the file. */
export function damageTable(database, table) {
  const [[page, size]] = selectFrom(
    database,
    'rootpage, page_size',
    `sqlite_master, pragma_page_size WHERE name = '${table}'`,
  );
  const intact = readFileSync(database);
  writeFileSync(database, Buffer.from(intact).fill(0xff, (page - 1) * size, page * size));
  return () => writeFileSync(database, intact);
}
