/** One word of a POSIX shell, whatever it holds. */
export function quoted(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** For the user to paste: into PowerShell on Windows, and a POSIX shell elsewhere. */
export function commandLine({
  program,
  args,
  env,
}: {
  program: string;
  args: string[];
  env: Record<string, string>;
}): string {
  const variables = Object.entries(env);
  if (process.platform !== 'win32') {
    return [...variables.map(([name, value]) => `${name}=${quoted(value)}`), ...[program, ...args].map(quoted)].join(
      ' ',
    );
  }
  const literal = (text: string): string => `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`;
  return [
    ...variables.map(([name, value]) => `$env:${name}=${literal(value)};`),
    '&',
    ...[program, ...args].map(literal),
  ].join(' ');
}
