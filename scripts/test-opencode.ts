// Runs the tests that drive real OpenCode binaries with a scripted model. Arguments are passed on to vitest.
import { runOfflineTests } from './support/offline-tests';
import { provideBothOpenCodes } from './support/opencode-install';
import { runScript } from './support/run-script';

runScript(() =>
  runOfflineTests({ project: 'opencode', name: 'OpenCode tests', providePrograms: provideBothOpenCodes }),
);
