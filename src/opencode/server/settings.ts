export interface ServerSettings {
  /** A name on PATH, or a path. */
  program: string;
  /** A 1.x server. */
  address?: string;
  password?: string;
}
