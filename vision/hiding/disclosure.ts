import type { HidingMode } from '../../protocol/rules.ts';

/** The sentence to show whoever picks a mode, or null when it keeps candidates anonymous. */
export function hidingWarning(mode: HidingMode): string | null {
  if (mode === 'avatar') return null;
  return `With ${mode}, flagged clips show the candidate's real eyes and outline, so a proctor may recognise them.`;
}
