import { normalizePath } from '../../shared/paths';
import type { FilePart } from '../model';

function pathOfUrl(url: string): string | undefined {
  try {
    const { protocol, host, pathname } = new URL(url);
    if (protocol !== 'file:') return undefined;
    const path = decodeURIComponent(pathname).replace(/^\/(?=[a-z]:)/i, '');
    return normalizePath(host ? `//${host}${path}` : path);
  } catch {
    return undefined;
  }
}

/** `urls` may hold a `file:` URL, a `data:` URL, a `media:` reference, several or none. */
export function attachment(name: string | undefined, mime: string | undefined, urls: (string | undefined)[]): FilePart {
  const path = urls.map((url) => (url?.startsWith('file:') ? pathOfUrl(url) : undefined)).find(Boolean);
  const dataUrl = urls.find((url) => url?.startsWith('data:'));
  const storedApart = (!dataUrl && urls.some((url) => url?.startsWith('media:'))) || undefined;
  return {
    type: 'file',
    name: name ?? path ?? 'attachment',
    mime: mime ?? 'application/octet-stream',
    path,
    dataUrl,
    storedApart,
  };
}
