import type { Locator, Page } from 'playwright-core';

/** The editor's one quick input, which serves the palette, quick open, quick picks and input boxes. */
export class QuickPick {
  readonly widget: Locator;
  readonly input: Locator;
  /** Only the rows scrolled into view, as the list is virtual. */
  readonly options: Locator;

  constructor(page: Page) {
    this.widget = page.locator('.quick-input-widget');
    this.input = this.widget.locator('.quick-input-box input');
    this.options = this.widget.locator('.quick-input-list .monaco-list-row');
  }

  /** The first row whose label, description or detail contains the text. */
  option(text: string | RegExp): Locator {
    return this.options.filter({ hasText: text }).first();
  }

  /** Waits for the input with this placeholder, since the palette that opens it uses the same box. */
  async type(placeholder: string | RegExp, text: string): Promise<void> {
    await this.widget.getByPlaceholder(placeholder).fill(text);
  }

  async labels(): Promise<string[]> {
    const labels = await this.options.locator('.label-name').allInnerTexts();
    return labels.map((label) => label.replaceAll('\u200b', '').trim());
  }

  async choose(text: string | RegExp): Promise<void> {
    await this.option(text).click();
  }

  async dismiss(): Promise<void> {
    await this.input.press('Escape');
    await this.widget.waitFor({ state: 'hidden' });
  }
}
