import type { VerdictRequest } from '../../protocol/feed-messages.ts';

/** The requests that put each flag back as it was: unreviewed, or with the verdict that this one replaced. */
export function undoingOf({ verdict, flags }: VerdictRequest): VerdictRequest[] {
  const earlier = new Set(flags.map(({ seen }) => seen).filter((seen) => seen !== verdict));
  return [...earlier].map((before) => ({
    verdict: before,
    flags: flags.filter(({ seen }) => seen === before).map(({ id }) => ({ id, seen: verdict })),
  }));
}
