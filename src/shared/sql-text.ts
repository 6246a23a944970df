// Just enough of SQL's syntax to tell statements apart.
const TOKEN = /--.*|\/\*[^]*?(?:\*\/|$)|'[^']*'?|"[^"]*"?|`[^`]*`?|\[[^\]]*\]?|;|\w+|\S/g;

export interface Statement {
  /** From its first word to its last, without the semicolon. */
  text: string;
  start: number;
}

export function splitStatements(script: string): Statement[] {
  const statements: Statement[] = [];
  let open: Statement | undefined;
  for (const { 0: token, index } of script.matchAll(TOKEN)) {
    if (token === ';') {
      open = undefined;
    } else if (!/^(--|\/\*)/.test(token)) {
      if (!open) statements.push((open = { text: '', start: index }));
      open.text = script.slice(open.start, index + token.length);
    }
  }
  return statements;
}

/** The statement that holds a position, or that ends on its line; otherwise the next one, or the last. */
export function statementAt(script: string, offset: number): string | undefined {
  const statements = splitStatements(script);
  const lineStart = script.slice(0, offset).lastIndexOf('\n') + 1;
  const reaches = ({ start, text }: Statement): boolean => start + text.length >= lineStart;
  const begun = statements.findLast((statement) => statement.start <= offset && reaches(statement));
  return (begun ?? statements.find(reaches) ?? statements.at(-1))?.text;
}
