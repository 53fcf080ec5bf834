import type { Liveness } from '../../protocol/checkin.ts';
import type { LivenessCue } from '../../protocol/kiosk.ts';

export type Method = Liveness['method'];
export type Move = Exclude<LivenessCue, 'rest'>;

export interface Step {
  /** How long the candidate must have been still before the move is asked for. */
  readonly restSeconds: number;
  readonly move: Move;
}

type Kind = 'turn' | 'look' | 'close-eyes';

/**
 * The moves that a challenge always has, and the two of which it has one more. A recording has to guess their order
 * and sides: one of 640, or of 432 for the accessible two, and it must keep time as well.
 */
const KINDS: Record<Method, { always: readonly Kind[]; either: readonly Kind[] }> = {
  'turn-and-look': { always: ['turn', 'turn', 'look', 'look'], either: ['turn', 'look'] },
  'head-only': { always: ['turn', 'turn', 'turn', 'turn', 'close-eyes'], either: ['turn', 'close-eyes'] },
  'eyes-only': { always: ['look', 'look', 'look', 'look', 'close-eyes'], either: ['look', 'close-eyes'] },
};
const REST_SECONDS = { least: 0.5, most: 1.1 };

/** `random` gives numbers from 0 up to 1, which the candidate must not be able to foresee. */
export function drawChallenge(method: Method, random: () => number): Step[] {
  const { always, either } = KINDS[method];
  const unused = [...always, either[Math.floor(random() * either.length)]];
  return Array.from({ length: unused.length }, () => {
    const [kind] = unused.splice(Math.floor(random() * unused.length), 1);
    const restSeconds = REST_SECONDS.least + random() * (REST_SECONDS.most - REST_SECONDS.least);
    return { restSeconds, move: kind === 'close-eyes' ? kind : `${kind}-${random() < 0.5 ? 'left' : 'right'}` };
  });
}
