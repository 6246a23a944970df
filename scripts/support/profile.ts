import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export type Settings = Record<string, unknown>;

const QUIET_SETTINGS: Settings = {
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'git.openRepositoryInParentFolders': 'never',
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'workbench.enableExperiments': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
};

/** A temporary folder holding an editor's settings, state and extensions, and an empty home folder. */
export class Profile {
  // macOS reaches its temporary folder through a link, and limits the paths of sockets in it to 103 bytes.
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'lens-')));
  readonly home = join(this.root, 'home');
  readonly userData = join(this.root, 'data');
  /** Understood by both VS Code and code-server. */
  readonly editorArguments = ['--user-data-dir', this.userData, '--extensions-dir', join(this.root, 'extensions')];
  // code-server takes machine-scoped settings from the second file, and notices changes only there.
  private readonly settingsFiles = ['User', 'Machine'].map((scope) => join(this.userData, scope, 'settings.json'));

  constructor(settings: Settings = {}) {
    mkdirSync(this.home);
    for (const file of this.settingsFiles) {
      mkdirSync(dirname(file), { recursive: true });
      writeSettings(file, { ...QUIET_SETTINGS, ...settings });
    }
  }

  updateSettings(changes: Settings): void {
    for (const file of this.settingsFiles) {
      // Read back first, since the editor writes to these files too.
      writeSettings(file, { ...(JSON.parse(readFileSync(file, 'utf8')) as Settings), ...changes });
    }
  }

  remove(): void {
    rmSync(this.root, { recursive: true, force: true, maxRetries: 10 });
  }
}

function writeSettings(file: string, settings: Settings): void {
  writeFileSync(file, JSON.stringify(settings, null, 2));
}
