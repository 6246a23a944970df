// What the editor and the page for SQL results, the audit and the storage report say to each other.
import type { AuditReport, StorageReport } from './audit-report';
import type { SessionLink } from './links';

/** The page is given this much of each SQL value, and asks the editor to open the rest. */
export const CELL_LENGTH = 200;

interface Warned {
  warnings: string[];
}

export interface Results {
  sql: { columns: string[]; rows: (string | number | null)[][] } & Warned;
  audit: AuditReport & Warned;
  storage: StorageReport & Warned;
}

export type Kind = keyof Results;

export type Investigation = {
  [Own in Kind]: {
    kind: Own;
    /** The statement, or the history's name. */
    subject: string;
    status: 'running' | 'cancelled' | 'failed' | 'done';
    failure?: string;
    result?: Results[Own];
    milliseconds?: number;
  };
}[Kind];

export interface InvestigationHost {
  current(): Investigation;
  cancel(): void;
  runAgain(): void;
  export(format: string): void;
  openSession(link: SessionLink): void;
  openCell(row: number, column: number): void;
}

export interface InvestigationPage {
  changed(): void;
  progressed(description: string, fraction: number): void;
}

export const TITLES: Record<Kind, string> = {
  sql: 'SQL Results',
  audit: 'OpenCode Audit',
  storage: 'OpenCode Storage',
};
