// The only module that knows the toolkit, which is no longer maintained and may have to be replaced.
import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeDropdown,
  vsCodeOption,
  vsCodeTextField,
} from '@vscode/webview-ui-toolkit';
import { html, nothing, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { live } from 'lit/directives/live.js';
import { icon } from './element';

provideVSCodeDesignSystem().register(vsCodeButton(), vsCodeDropdown(), vsCodeOption(), vsCodeTextField());

const valueOf = (event: Event): string => (event.target as HTMLInputElement).value;

export function button(
  label: string,
  run: () => unknown,
  appearance: 'primary' | 'secondary' = 'secondary',
): TemplateResult {
  return html`<vscode-button appearance=${appearance} @click=${run}>${label}</vscode-button>`;
}

export function iconButton(name: string, label: string, run: () => unknown, expanded?: boolean): TemplateResult {
  return html`<vscode-button
    appearance="icon"
    aria-label=${label}
    title=${label}
    .ariaExpanded=${expanded ?? null}
    @click=${run}
  >
    ${icon(name)}
  </vscode-button>`;
}

export function dropdown<Value extends string>(
  label: string,
  options: readonly (readonly [Value, string])[],
  value: Value,
  change: (value: Value) => unknown,
): unknown {
  // The control keeps its own selection, so it is made anew when the options differ.
  return keyed(
    JSON.stringify(options),
    html`<vscode-dropdown
      aria-label=${label}
      title=${label}
      position="below"
      .value=${live(value)}
      @change=${(event: Event) => valueOf(event) !== value && change(valueOf(event) as Value)}
    >
      ${options.map(([own, text]) => html`<vscode-option value=${own} ?selected=${own === value}>${text}</vscode-option>`)}
    </vscode-dropdown>`,
  );
}

export function textField(
  label: string,
  change: (value: string) => unknown,
  press?: (event: KeyboardEvent) => unknown,
): TemplateResult {
  return html`<vscode-text-field
    placeholder=${label}
    @input=${(event: Event) => change(valueOf(event))}
    @keydown=${press ?? nothing}
  >
    <span class="unseen">${label}</span>
  </vscode-text-field>`;
}
