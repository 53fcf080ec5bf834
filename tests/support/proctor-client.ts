import type { ProctorInvitation } from '../../hub/hub.ts';

/** The proctors' routes, as a browser that has opened `link` calls them. */
export async function signedIn({ link }: ProctorInvitation) {
  const { origin, hash } = new URL(link);
  let cookie = '';
  const call = (method: string, path: string, body?: unknown, headers = {}) =>
    fetch(origin + path, { method, body: JSON.stringify(body), headers: { origin, cookie, ...headers } });
  const setCookie = (await call('POST', '/api/session', { token: hash.slice(1) })).headers.get('set-cookie') ?? '';
  cookie = setCookie.split(';')[0];
  return { call, setCookie, get: (path: string, headers = {}) => call('GET', path, undefined, headers) };
}
