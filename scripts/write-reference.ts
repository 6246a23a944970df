// Writes docs/reference.md. Run it after changing the catalogue.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from './support/project';
import { reference } from './support/reference';

writeFileSync(join(projectRoot, 'docs/reference.md'), reference());
