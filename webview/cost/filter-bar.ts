import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import type { Answer } from '../../src/queries/catalogue';
import { distinct } from '../../src/shared/collections';
import { capitalize } from '../../src/shared/format';
import { dropdown } from '../shared/toolkit';
import { type Choices, RANGES } from './choices';

export type Choose = (changes: Partial<Choices>) => unknown;

export function filterBar(
  choices: Choices,
  offered: Answer<'cost-dashboard'>['choices'] | undefined,
  choose: Choose,
): TemplateResult {
  const date = (key: 'from' | 'to', label: string): TemplateResult =>
    html`<input
      type="date"
      max="9999-12-31"
      aria-label=${label}
      .value=${live(choices[key] ?? '')}
      @change=${({ target }: Event) => choose({ [key]: (target as HTMLInputElement).value })}
    />`;
  const names = (['project', 'provider', 'model', 'agent'] as const).map((key) => {
    const values = distinct([...(offered?.[key] ?? []), choices[key]]);
    const options = [['', `All ${key}s`] as const, ...values.map((value) => [value, value] as const)];
    return dropdown(capitalize(key), options, choices[key] ?? '', (value) => choose({ [key]: value || undefined }));
  });
  return html`<div class="controls" role="group" aria-label="Filters">
    ${dropdown('Range', RANGES, choices.range, (range) => choose({ range }))}
    ${choices.range === 'custom' ? [date('from', 'First day'), date('to', 'Last day')] : nothing} ${names}
  </div>`;
}
