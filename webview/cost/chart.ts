import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  type ChartDataset,
  type ChartOptions,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from 'chart.js';
import { html, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { PageElement } from '../shared/element';

Chart.register(
  BarController,
  BarElement,
  CategoryScale,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
);

/** The style sheet gives each `--series-N` a theme colour. */
export const SERIES_COLOURS = 7;

export interface Series {
  label: string;
  values: number[];
  /** Points that stand out, for a series of marks on the line. */
  shape?: 'triangle' | 'rectRot';
}

export interface ChartData {
  description: string;
  labels: string[];
  bars: Series[];
  format(this: void, value: number): string;
  /** On an axis of its own. The first is the line, and the rest are marks on it. */
  line?: { series: Series[]; format(this: void, value: number): string };
  titleOf?(this: void, index: number): string;
  choose(this: void, index: number): unknown;
}

/** Stacked bars in the theme's colours. Every chart has a table beside it, for the keyboard and screen readers. */
@customElement('lens-chart')
export class BarChart extends PageElement {
  @property({ attribute: false }) data!: ChartData;
  #chart: Chart | undefined;
  // A canvas cannot use CSS variables, so it is drawn again when the editor changes them.
  readonly #theme = new MutationObserver(() => this.requestUpdate());

  override connectedCallback(): void {
    super.connectedCallback();
    this.#theme.observe(document.documentElement, { attributeFilter: ['style'] });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#theme.disconnect();
    this.#chart?.destroy();
    this.#chart = undefined;
  }

  protected override render(): TemplateResult {
    const { description, bars, line } = this.data;
    const keys = [...bars, ...(line?.series ?? [])].map(
      ({ label, shape = '' }, index) => html`<li><span class="swatch series-${index} ${shape}"></span>${label}</li>`,
    );
    return html`<div class="canvas"><canvas role="img" aria-label=${description}></canvas></div>
      <ul class="legend">
        ${keys}
      </ul>`;
  }

  protected override updated(): void {
    const [data, options] = [{ labels: this.data.labels, datasets: this.#datasets() }, this.#options()];
    if (this.#chart) Object.assign(this.#chart, { data, options }).update();
    else this.#chart = new Chart(this.querySelector('canvas') as HTMLCanvasElement, { type: 'bar', data, options });
  }

  #datasets(): ChartDataset[] {
    const { bars, line } = this.data;
    const colours = [...this.querySelectorAll('.swatch')].map((swatch) => getComputedStyle(swatch).backgroundColor);
    return [...bars, ...(line?.series ?? [])].map(({ label, values, shape }, index): ChartDataset => {
      const common = { label, data: values, backgroundColor: colours[index], borderColor: colours[index] };
      if (index < bars.length) return { ...common, type: 'bar', maxBarThickness: 48, order: 3 };
      const points = {
        pointStyle: shape,
        pointRadius: shape ? 7 : values.length > 60 ? 0 : 2,
        pointHoverRadius: shape ? 8 : 3,
      };
      return {
        ...common,
        ...points,
        type: 'line',
        yAxisID: 'line',
        showLine: !shape,
        borderWidth: 1.5,
        order: shape ? 1 : 2,
      };
    });
  }

  #options(): ChartOptions {
    const { format, line, choose, titleOf, bars } = this.data;
    const { color, borderTopColor, fontFamily } = getComputedStyle(this);
    Chart.defaults.font.family = fontFamily;
    const ticksOf = (own: (value: number) => string): object => ({
      color,
      maxTicksLimit: 6,
      callback: (value: number) => own(value),
    });
    return {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: 'index', intersect: false },
      onClick: (_, [element]) => void (element && choose(element.index)),
      scales: {
        x: {
          stacked: true,
          grid: { display: false },
          border: { color: borderTopColor },
          ticks: { color, maxRotation: 0, autoSkipPadding: 16 },
        },
        y: { stacked: true, grid: { color: borderTopColor }, border: { display: false }, ticks: ticksOf(format) },
        ...(line && {
          line: {
            position: 'right',
            beginAtZero: true,
            grid: { display: false },
            border: { display: false },
            ticks: ticksOf(line.format),
          },
        }),
      },
      plugins: {
        tooltip: {
          filter: ({ raw }) => Boolean(raw),
          callbacks: {
            title: ([item]) => item && (titleOf?.(item.dataIndex) ?? item.label),
            label: ({ dataset, datasetIndex, raw }) =>
              `${dataset.label}: ${(datasetIndex < bars.length || !line ? format : line.format)(raw as number)}`,
          },
        },
      },
    };
  }
}

export function chart(data: ChartData): TemplateResult {
  return html`<lens-chart .data=${data}></lens-chart>`;
}
