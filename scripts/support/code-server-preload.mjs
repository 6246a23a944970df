// Runs inside code-server's wrapper process and its server process, before their own code.
import { createRequire } from 'node:module';

const requireFromCodeServer = createRequire(process.argv[1]);
const isWrapper = process.env.CODE_SERVER_PARENT_PID === undefined;

// code-server has no option for where its logs and heartbeat go, and XDG_DATA_HOME also locates OpenCode's history.
requireFromCodeServer('./util.js').paths.data = process.env.CODE_SERVER_STATE_FOLDER;
// VS Code saves a device id under HOME even with telemetry off.
requireFromCodeServer('../../lib/vscode/node_modules/@vscode/deviceid/dist/storage.js').setDeviceId = async () => {};

if (isWrapper) {
  // Standard input closes when whoever started us dies, however abruptly.
  process.stdin.on('end', () => process.kill(-process.pid, 'SIGKILL')).resume();
} else {
  // Keeps this file out of the extension host and the other processes that the server forks.
  process.execArgv = [];
}
