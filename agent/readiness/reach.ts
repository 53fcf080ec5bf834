import type { Readiness } from '../../protocol/readiness.ts';

const PATIENCE_MS = 8000;

/** Any answer counts, since a sign-on host may well refuse its front page. No redirect is followed. */
async function answers(url: string): Promise<boolean> {
  const { origin } = new URL(url);
  return fetch(origin, { method: 'HEAD', redirect: 'manual', signal: AbortSignal.timeout(PATIENCE_MS) }).then(
    () => true,
    () => false,
  );
}

/** Asks only for each host's front page, so that a link which starts an exam is never spent. */
export function probeReach(urls: readonly string[]): Promise<Readiness['reach']> {
  return Promise.all(urls.map(async (url) => ({ host: new URL(url).hostname, reached: await answers(url) })));
}
