/** One file's section of the patch tool's input. */
export interface PatchSection {
  action: 'add' | 'update' | 'delete';
  path: string;
  movedTo?: string;
  /** Lines that start with a space, `+`, `-` or `@@`. */
  lines: string[];
}

const HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/;
const ACTIONS = { 'Add File': 'add', 'Update File': 'update', 'Delete File': 'delete' } as const;

export function parsePatchText(patchText: string): PatchSection[] {
  const sections: PatchSection[] = [];
  for (const line of patchText.split(/\r?\n/)) {
    const [, verb, path = ''] = HEADER.exec(line) ?? [];
    const current = sections.at(-1);
    if (verb === 'Move to') {
      if (current) current.movedTo = path.trim();
    } else if (verb) {
      sections.push({ action: ACTIONS[verb as keyof typeof ACTIONS], path: path.trim(), lines: [] });
    } else if (line.startsWith('*** End Patch')) {
      break;
    } else if (!line.startsWith('***')) {
      current?.lines.push(line);
    }
  }
  return sections;
}
