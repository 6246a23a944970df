import { html, type TemplateResult } from 'lit';
import { plural } from '../../src/shared/format';

const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
const HOURS = [...Array(24).keys()];
const LEVELS = 4;

export function heatmap(requestsByHour: number[][]): TemplateResult {
  const most = Math.max(1, ...requestsByHour.flat());
  const describe = (day: number, hour: number): string =>
    `${WEEKDAYS[day]} ${hour}:00, ${plural(requestsByHour[day]?.[hour] ?? 0, 'request')}`;
  const busiest = requestsByHour.flat().indexOf(most);
  const rows = requestsByHour.map((hours, day) => [
    html`<span class="muted">${WEEKDAYS[day]?.slice(0, 3)}</span>`,
    hours.map(
      (count, hour) =>
        html`<span class="cell level-${Math.ceil((LEVELS * count) / most)}" title=${describe(day, hour)}></span>`,
    ),
  ]);
  const description = `Requests by hour and weekday. Busiest: ${describe(Math.floor(busiest / 24), busiest % 24)}`;
  return html`<div class="heatmap" role="img" aria-label=${description}>
    ${rows}<span
    ></span>${HOURS.filter((hour) => hour % 6 === 0).map((hour) => html`<span class="hour muted">${hour}:00</span>`)}
  </div>`;
}
