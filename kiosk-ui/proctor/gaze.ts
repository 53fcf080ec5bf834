import type { GazeTrace } from '../../protocol/gaze-trace.ts';

/** A screen is this many of a trace's steps wide, and as many high. */
export const screenSteps = 8;
/** Gaze is often wrong by one step, so only two count as off the screen, as on the avatar's marker. */
const slackSteps = 1;
/** Ten frames a second may slow to two on a busy seat. A longer gap means that the eyes were not seen. */
const pointLifeSeconds = 0.6;

export interface Look {
  from: number;
  to: number;
  x: number;
  y: number;
  isOff: boolean;
}

/** The spells for which gaze stayed on one spot. Between two there may be a time when it was not known. */
export function looksOf(trace: GazeTrace): Look[] {
  const looks: Look[] = [];
  for (const [index, [from, x, y]] of trace.entries()) {
    const to = Math.min(trace[index + 1]?.[0] ?? Infinity, from + pointLifeSeconds);
    const isOff = [x, y].some((steps) => steps < -slackSteps || steps > screenSteps + slackSteps);
    const last = looks.at(-1);
    if (last?.to === from && last.x === x && last.y === y) last.to = to;
    else looks.push({ from, to, x, y, isOff });
  }
  return looks;
}

export const secondsIn = (looks: Look[]): number => looks.reduce((sum, { from, to }) => sum + to - from, 0);
