import type { KioskAction } from '../../protocol/kiosk.ts';

/** `link` is the kiosk's, whose fragment is the token. */
export function apiUrl(link: string, route: 'actions' | 'views' | 'bar'): string {
  const { origin, hash } = new URL(link);
  return `${origin}/api/${route}?${new URLSearchParams({ token: hash.slice(1) })}`;
}

/** False when the seat did not take it. */
export async function sendAction(link: string, action: KioskAction): Promise<boolean> {
  const response = await fetch(apiUrl(link, 'actions'), {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(action),
    keepalive: true,
  }).catch(() => null);
  return response?.ok ?? false;
}
