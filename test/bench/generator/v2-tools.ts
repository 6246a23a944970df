import * as format from './change-formats';
import type { Call, Change, Session } from './description';

function completed(name: string, input: object, text: string, metadata: object = {}) {
  const content = [{ type: 'text', text }];
  return { name, state: { status: 'completed', input, content, metadata: { ...metadata, truncated: false } } };
}

function fileEntry(change: Change, nameInPatch: string) {
  return { file: change.file, ...format.fileDiff(change, nameInPatch), status: format.statusOf(change) };
}

/** A call's tool name and state, as 2.2 stores them. */
export function v2Tool(call: Call, session: Session): { name: string; state: object } {
  const absolute = (file: string) => `${session.project.directory}/${file}`;
  switch (call.kind) {
    case 'command':
      return completed('shell', { command: call.command }, call.output, { status: 'completed', exit: call.exit });
    case 'read': {
      const path = absolute(call.file);
      const output = `Read file ${path}, lines 1-${call.lines.length}\n${format.numbered(call.lines)}`;
      return completed('read', { path }, output);
    }
    case 'edit': {
      const { change } = call;
      const input = { path: absolute(change.file), ...format.editStrings(change) };
      const metadata = { files: [fileEntry(change, change.file)] };
      return completed('edit', input, `Edited ${change.file} (1 replacement)`, metadata);
    }
    case 'failed-edit': {
      const input = { path: absolute(call.file), oldString: call.oldText, newString: call.newText };
      const message = `Could not find oldString in ${input.path}. It must match exactly, including whitespace and indentation.`;
      return { name: 'edit', state: { status: 'error', input, error: { type: 'tool.execution', message } } };
    }
    case 'patch': {
      const files = call.changes.map((change) => fileEntry(change, absolute(change.file)));
      return completed('patch', format.patchToolInput(call.changes), format.patchToolOutput(call.changes), { files });
    }
    case 'write': {
      const { file, added } = call.change;
      const input = { path: absolute(file), content: format.fileContent(added) };
      return completed('write', input, `Created file successfully: ${file}`);
    }
    case 'subagent': {
      const { sessionId, description, prompt, result } = call;
      const output = `<subagent sessionID="${sessionId}" state="completed">\n${result}\n</subagent>`;
      const metadata = { sessionID: sessionId, status: 'completed' };
      return completed('subagent', { agent: 'general', description, prompt }, output, metadata);
    }
    case 'same-in-both-layouts':
      return completed(call.tool, call.input, call.output, call.metadata);
  }
}
