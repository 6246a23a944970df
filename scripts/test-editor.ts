// Runs the tests that drive the packaged extension in a real editor. Arguments are passed on to vitest.
import { findChromium } from './support/chromium';
import { provideCodeServer } from './support/code-server-install';
import { provideMeaningModel } from './support/meaning-model';
import { runOfflineTests } from './support/offline-tests';
import { canRunOpenCode, provideBothOpenCodes } from './support/opencode-install';
import { runScript } from './support/run-script';

runScript(async () => {
  await provideMeaningModel();
  runOfflineTests({
    project: 'editor',
    name: 'editor tests',
    providePrograms() {
      findChromium();
      provideCodeServer();
      if (canRunOpenCode) provideBothOpenCodes();
    },
  });
});
