const percent = (share: number): string => `${Math.round(100 * share)}%`;

const phrases: Record<string, (value: number) => string> = {
  minSeconds: (seconds) => `lasting at least ${seconds} s`,
  // The value is a place on the screen, which runs from 0 to 1.
  boundaryScreens: (line) => `gaze over ${percent(Math.max(0, line - 1, -line))} of a screen past its edge`,
  headDegrees: (degrees) => `head over ${degrees}° from its usual pose`,
  movedCm: (cm) => `head over ${cm} cm from its usual place`,
  dhashBits: (bits) => `picture's hash changed by over ${bits} bits`,
  faceSizeShare: (share) => `a face at least ${percent(share)} the size of the candidate's`,
  asideCm: (cm) => `within ${cm} cm to the side`,
  glances: (count) => `${count} glances or more`,
  windowSeconds: (seconds) => `all within ${seconds} s`,
};

/** A flag's limits in plain words, for the proctor page and the report. One with no phrase is read off its name. */
export function thresholdsInWords(thresholds: Record<string, number>): string[] {
  return Object.entries(thresholds).map(([name, value]) =>
    Object.hasOwn(phrases, name)
      ? phrases[name](value)
      : `${name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)}: ${value}`,
  );
}
