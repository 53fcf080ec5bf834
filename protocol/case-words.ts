import type { Referral } from './cases.ts';
import type { StoredFlag, TimelineEntry } from './staff.ts';

export const referralWords: Record<Referral, string> = {
  proxy: 'Possible stand-in',
  confirmed: 'Confirmed by a proctor',
  'cannot-tell': 'Proctor could not tell',
  unreviewed: 'No proctor reviewed it',
  reopened: 'Reopened',
  'by-staff': 'Flagged by staff',
  'by-officer': 'Referred by an officer',
};

/** Such a case has faces to compare. */
export const isAboutIdentity = ({ reported, standing }: StoredFlag): boolean =>
  reported.kind === 'proxy' || standing.referral === 'proxy';

/** The start of a random id, by which an officer and an admin can speak of one case without naming anyone. */
export const referenceOf = (id: string): string => id.slice(0, 8);

/** A step of a case's timeline, as the console and the signed pack both put it. */
export function happened({ event, detail, note }: TimelineEntry): string {
  if (event === 'opened' && note?.startsWith('Faces: ')) return 'Faces shown';
  if (event === 'opened') return detail === 'true' ? 'Signed pack exported' : 'Plain clip opened';
  if (event === 'held') return detail === 'true' ? 'Held for appeal' : 'Hold released';
  if (event === 'verdict' && detail === 'undone') return 'Verdict taken back';
  if (event === 'stand-in-checked') return `Checked in person: ${detail?.toLowerCase()}`;
  if (event === 'rechecked' && detail === 'proxy') return 'Identity re-check: possible stand-in';
  const title = event === 'rechecked' ? 'Identity re-check' : event[0].toUpperCase() + event.slice(1);
  return (detail ? `${title}: ${detail}` : title).replace(/(?<!\bre)-/g, ' ');
}
