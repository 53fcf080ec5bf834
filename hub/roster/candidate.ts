export interface Candidate {
  /** As the roster spells it. */
  readonly studentId: string;
  /** Empty where the roster gives none. */
  readonly name: string;
  /** A self-reported group, for checking that face matching is fair. */
  readonly group?: string;
  /** The name of a photo's file. */
  readonly photo?: string;
}

/** An ID without its case, accents, spaces and punctuation. No two candidates of a roster share one. */
export function idKey(id: string): string {
  if (/^[0-9A-Z]+$/.test(id)) return id;
  return id
    .normalize('NFKD')
    .toUpperCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}
