import type { Refusal } from '../../protocol/seat-messages.ts';

/** Each ends "The hub refused". */
export const refusals: Record<Refusal, string> = {
  malformed: 'a message that it could not read; run the same version on seat and hub',
  'unknown-attempt': 'a flag raised with no candidate seated here',
  'unknown-flag': 'a clip of a flag that this seat has not sent',
  'wrong-mode': "a clip that is not hidden in the sitting's mode",
  'not-h264': 'a clip that is not H.264 in MP4',
  'not-sealed': 'a clip or submission that was not sealed to the right key',
  'over-limit': "a flag or clip past the attempt's limit",
};
