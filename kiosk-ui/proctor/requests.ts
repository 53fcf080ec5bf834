import type { VerdictRequest } from '../../protocol/feed-messages.ts';

/** Past this, a request counts as unanswered, so that no button stays busy for ever. */
const timeoutMs = 10_000;

/** Null when the hub did not answer. */
function request(method: string, path: string, body?: unknown): Promise<Response | null> {
  return fetch(path, {
    method,
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(timeoutMs),
  }).catch(() => null);
}

export const signIn = (token: string): Promise<Response | null> => request('POST', '/api/session', { token });
export const checkSession = (): Promise<Response | null> => request('GET', '/api/session');
export const signOut = (): Promise<Response | null> => request('DELETE', '/api/session');
export const giveVerdict = (verdict: VerdictRequest): Promise<Response | null> =>
  request('POST', '/api/verdicts', verdict);
