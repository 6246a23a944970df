let waiting: HTMLElement | null = null;

addEventListener('focus', () => {
  waiting?.focus({ preventScroll: true });
  waiting = null;
});

/** Focuses the element now if the page has the focus, and otherwise when it gets it. Taking it would close a palette. */
export function focusWithinPage(element: HTMLElement | null): void {
  waiting = document.hasFocus() ? null : element;
  if (!waiting) element?.focus({ preventScroll: true });
}
