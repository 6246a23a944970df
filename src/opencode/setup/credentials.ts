// The only code that reads stored secrets. Their values go to the redactor, and no further.
import type { Credential } from '../../shared/audit-report';
import type { Connection } from '../../sqlite/connection';
import { type Fields, fields, isFields, parseJson, text } from '../json-values';
import { hasTable } from '../layouts/schema';
import { selectable } from '../layouts/session-tables';
import type { Redactor } from './redaction';

/** A provider, the kind of its credential, and what is stored for it. */
export type Stored = [provider: string, kind: string, values: unknown];

const KINDS = new Map([
  ['api', 'API key'],
  ['key', 'API key'],
  ['oauth', 'OAuth'],
  ['wellknown', 'Well-known token'],
]);

/** The type is never shown as stored: in a format that is new to us, it could be anything. */
function stored(provider: string, value: unknown): Stored {
  const { type, ...values } = isFields(value) ? value : { type: undefined, key: value };
  return [provider, KINDS.get(text(type) ?? '') ?? 'Unknown kind', values];
}

export function inAuthFile(content: Fields): Stored[] {
  return Object.entries(content).map(([provider, value]) => stored(provider, value));
}

export function inMcpAuthFile(content: Fields): Stored[] {
  return Object.entries(content).map(([server, value]) => [`MCP server ${server}`, 'OAuth', value]);
}

export function inServiceFile({ password }: Fields): Stored[] {
  return password ? [['OpenCode service', 'Server password', { password }]] : [];
}

export function inDatabase(connection: Connection): Stored[] {
  const rows = (table: string, ...columns: string[]): unknown[][] =>
    hasTable(connection, table)
      ? connection.rows(`SELECT ${selectable(connection, table, columns)} FROM ${table}`)
      : [];
  const shareSecrets = rows('session_share', 'secret');
  return [
    ...rows('credential', 'integration_id', 'connector_id', 'value').map(([integration, connector, value]) =>
      stored(text(integration ?? connector) ?? 'unknown', parseJson(value) ?? value),
    ),
    ...['account', 'control_account']
      .flatMap((table) => rows(table, 'url', 'access_token', 'refresh_token'))
      .map(([url, access, refresh]): Stored => [text(url) ?? 'unknown', 'Account tokens', { access, refresh }]),
    ...(shareSecrets.length > 0
      ? [['Shared sessions', 'Share secrets', { secret: shareSecrets }] satisfies Stored]
      : []),
  ];
}

export function describeCredentials(all: Stored[], file: string, redactor: Redactor): Credential[] {
  return all.map(([provider, kind, values]) => {
    redactor.settings(fields(values));
    return { provider: redactor.source(provider), kind, file };
  });
}
