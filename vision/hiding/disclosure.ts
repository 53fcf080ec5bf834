import type { HidingMode } from '../../protocol/rules.ts';

/** What `npm run bench -- reidentification` measures. A test on the same photos keeps these in step with it. */
export const REIDENTIFIED = { people: 51, mask: 32, blur: 45 } as const;

/** The sentence to show whoever picks a mode, or null for the avatar, which needs no warning. */
export function hidingWarning(mode: HidingMode): string | null {
  if (mode === 'avatar') return null;
  const { people, [mode]: identified } = REIDENTIFIED;
  return (
    `With ${mode}, flagged clips do not keep candidates anonymous: in our test, someone holding their photos ` +
    `identified ${identified} of ${people} people (${Math.round((100 * identified) / people)}%).`
  );
}
