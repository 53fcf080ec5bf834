import type { IdentityWatch } from '../../../protocol/checkin.ts';
import type { FacePair, Hold, WaitingCheckIn } from '../../../protocol/staff-checkin.ts';
import type { Label } from '../../proctor/words.ts';
import { clockOf } from '../parts.ts';

const byCard = 'Check their card against their face.';

/** Each says what software found and what to do, and none accuses. */
export const holdLabels: Record<Hold, Label & { advice: string }> = {
  asked: { text: 'Asked for help', tone: 'accent', advice: byCard },
  'card-unread': { text: 'Card not read', tone: 'accent', advice: byCard },
  'code-refused': { text: 'Seat code refused', tone: 'accent', advice: `It was wrong, used or out of date. ${byCard}` },
  'no-face': {
    text: 'Face check not done',
    tone: 'technical',
    advice: `They did not start it, or no face was seen. If they tried, look at the light and the camera. ${byCard}`,
  },
  'camera-fault': { text: 'Camera fault', tone: 'technical', advice: 'Another seat may be better for them.' },
  'in-person': { text: 'Supervision in person', tone: 'accent', advice: `No face matching is done. ${byCard}` },
  withdrew: {
    text: 'Withdrew consent',
    tone: 'accent',
    advice: 'They sit on, with no face-based flags. Watch this seat yourself.',
  },
  'too-many-tries': {
    text: 'Too many tries',
    tone: 'warning',
    advice: `Several numbers or face checks failed. ${byCard}`,
  },
  'already-seated': {
    text: 'Number already seated',
    tone: 'danger',
    advice: 'They may have moved, or one of the two is someone else. Look at both seats.',
  },
  'already-finished': {
    text: 'Has finished already',
    tone: 'danger',
    advice: 'Ask why they are back, and whether they have left the room.',
  },
  'no-photo': { text: 'No photo to match', tone: 'warning', advice: byCard },
  'face-review': {
    text: 'Face not certain',
    tone: 'warning',
    advice: 'An old photo or poor light often does this. Compare the faces yourself.',
  },
  'face-mismatch': {
    text: 'Face does not match',
    tone: 'danger',
    advice: 'Software can be wrong. Compare the faces yourself, and look at their card.',
  },
  liveness: {
    text: 'Challenge not passed',
    tone: 'warning',
    advice: 'See that a person is at the camera, and not a picture.',
  },
  'same-face': {
    text: 'One face at two seats',
    tone: 'danger',
    advice: 'Twins are found too. Check the card of each.',
  },
  'wrong-code': {
    text: 'Wrong offline code',
    tone: 'danger',
    advice: `The seat did not give this sitting's code. ${byCard}`,
  },
  'unknown-id': { text: 'Number not on the roster', tone: 'warning', advice: 'Take the number from their card.' },
};

export const pictureCaptions: Record<NonNullable<FacePair['reference']>['role'], string> = {
  'on-file': 'Photo on file',
  portrait: 'On the card shown',
  reception: 'At reception',
  'check-in': 'At check-in',
  recheck: 'During the exam',
};

export const watchLabels: Record<IdentityWatch | 'in-doubt', Label> = {
  'in-doubt': { text: 'In doubt, until an officer decides', tone: 'danger' },
  rechecked: { text: 'Re-checked', tone: 'neutral' },
  'in-person': { text: 'Supervised in person', tone: 'accent' },
  unchecked: { text: 'Not re-checked', tone: 'neutral' },
};

export const placeOf = ({ seat, desk = 'seat' }: { seat: string; desk?: WaitingCheckIn['desk'] }): string =>
  desk === 'seat' ? `Seat ${seat}` : `Reception ${seat}`;

/** What else an invigilator should know before deciding. */
export const finishedWords = ({ finishedMs }: WaitingCheckIn): string | null =>
  finishedMs === null
    ? null
    : `They finished this sitting at ${clockOf(finishedMs)}. Admitting them starts a second attempt.`;

export function findingsOf(waiting: WaitingCheckIn): string[] {
  const { hold, provisional, consent, liveness, seatedAt, sameFaceAt } = waiting;
  return [
    finishedWords(waiting),
    provisional && 'Admitted while the hub was away, and sitting meanwhile.',
    seatedAt && `This student number is also at seat ${seatedAt}.`,
    sameFaceAt && `This face checked in at seat ${sameFaceAt}, under another number.`,
    consent === 'declined' && 'They declined face matching.',
    consent === 'face-covering' && 'They wear a face covering. Offer a check in private.',
    consent === null && hold !== 'withdrew' && 'No consent is on record, so their face will not be re-checked.',
    liveness === 'failed' && hold !== 'liveness' && 'They did not pass the challenge either.',
  ].filter((finding) => typeof finding === 'string');
}
