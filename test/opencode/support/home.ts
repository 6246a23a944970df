import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { type Generation, OPENCODE_RELEASES, provideOpenCode } from '../../../scripts/support/opencode-install';

export const MODEL = { providerID: 'scripted', modelID: 'model' };

const OFFLINE = {
  OPENCODE_DISABLE_AUTOUPDATE: '1',
  OPENCODE_DISABLE_CLAUDE_CODE: '1',
  OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
  OPENCODE_DISABLE_EXTERNAL_SKILLS: '1',
  OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
  OPENCODE_DISABLE_MODELS_FETCH: '1',
  OPENCODE_DISABLE_SHARE: '1',
  npm_config_offline: 'true',
};

/** A throwaway home folder with OpenCode installed and configured, and a small git project. */
export class Home {
  readonly path = realpathSync(mkdtempSync(join(tmpdir(), 'lens-opencode-')));
  readonly program = join(this.path, 'bin/opencode');
  readonly workspace = join(this.path, 'shop');
  readonly dataDir = join(this.path, '.local/share/opencode');
  /** Complete: nothing else need be inherited. The XDG folders are named so as to override any that are. */
  readonly env: Record<string, string> = {
    ...OFFLINE,
    HOME: this.path,
    PATH: [dirname(this.program), process.env.PATH].join(delimiter),
    TMPDIR: join(this.path, 'tmp'),
    XDG_CACHE_HOME: join(this.path, '.cache'),
    XDG_CONFIG_HOME: join(this.path, '.config'),
    XDG_DATA_HOME: dirname(this.dataDir),
    XDG_STATE_HOME: join(this.path, '.local/state'),
  };

  constructor(generation: Generation, modelUrl: string, config: object) {
    for (const folder of ['bin', 'tmp']) mkdirSync(join(this.path, folder));
    symlinkSync(provideOpenCode(generation), this.program);
    this.writeConfig('opencode.json', { ...baseConfig(modelUrl), ...config });
    if (generation === '1.x') this.#markPluginPackageInstalled();
    this.#createProject();
  }

  writeConfig(name: string, contents: object): void {
    write(join(this.path, '.config/opencode', name), JSON.stringify(contents, null, 2));
  }

  remove(): void {
    rmSync(this.path, { recursive: true, force: true, maxRetries: 10 });
  }

  /** Otherwise 1.x tries to fetch it. */
  #markPluginPackageInstalled(): void {
    const dependencies = { '@opencode-ai/plugin': OPENCODE_RELEASES['1.x'].version };
    this.writeConfig('package.json', { dependencies });
    this.writeConfig('package-lock.json', { packages: { '': { dependencies } } });
    mkdirSync(join(this.path, '.config/opencode/node_modules'));
  }

  #createProject(): void {
    write(join(this.path, '.gitconfig'), '[user]\nname = Dev\nemail = dev@example.com\n');
    write(join(this.workspace, 'src/cart.ts'), 'export const items: string[] = [];\n');
    for (const args of [['init'], ['add', '.'], ['commit', '--message', 'Start the shop']]) {
      execFileSync('git', args, { cwd: this.workspace, env: this.env, stdio: 'pipe' });
    }
  }
}

function baseConfig(baseURL: string): object {
  const { providerID, modelID } = MODEL;
  const model = { tool_call: true, cost: { input: 3, output: 15 }, limit: { context: 200_000, output: 8000 } };
  return {
    model: `${providerID}/${modelID}`,
    small_model: `${providerID}/${modelID}`,
    enabled_providers: [providerID],
    provider: {
      [providerID]: {
        npm: '@ai-sdk/openai-compatible',
        options: { baseURL, apiKey: 'unused' },
        models: { [modelID]: model },
      },
    },
    permission: { edit: 'allow', bash: 'allow' },
    lsp: false,
    formatter: false,
  };
}

function write(file: string, contents: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, contents);
}
