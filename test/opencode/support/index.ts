export { canRunOpenCode, type Generation } from '../../../scripts/support/opencode-install';
export { Hold, type ModelRequest, type Step } from './scripted-model';
export { type OpenCode, startOpenCode, type StartOptions } from './start';
