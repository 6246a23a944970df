export type { AccessibilityViolation } from './accessibility';
export type { Editor, ThemeKind } from './editor';
export { launchEditor, type LaunchOptions } from './launch';
