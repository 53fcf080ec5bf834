import { beforeAll, describe, expect, it } from 'vitest';
import type { LivenessCue } from '../../protocol/kiosk.ts';
import { Dice } from '../../rehearsal/chance.ts';
import { drawCandidate, looks } from '../../rehearsal/draw.ts';
import { drawChallenge } from '../../vision/liveness/challenge.ts';
import type { Bearing } from '../../vision/liveness/moves.ts';
import { loadModels, type Models } from '../../vision/observer.ts';
import { bearingReader, FPS, filmTrial, follower, photoHolder, runTrial } from '../support/liveness.ts';

const METHODS = ['turn-and-look', 'head-only', 'eyes-only'] as const;
let models: Models;
beforeAll(async () => {
  models = await loadModels();
});

describe.each(METHODS)('the %s challenge', { timeout: 120_000 }, (method) => {
  it('is passed on a slow seat too, and a recording of that pass seldom passes another', async () => {
    const [read, subject, recording] = [bearingReader(models), follower(looks[5], 1), [] as (Bearing | null)[]];
    const live = await runTrial(
      method,
      1,
      async (t, cue) => recording[recording.push(await read(subject(t, cue), t)) - 1],
      FPS / 2,
    );
    expect(live.result).toBe('passed');
    const replay = (t: number) => recording[Math.round((t * FPS) / 2) % recording.length];
    expect((await runTrial(method, 1, replay, FPS / 2)).result).toBe('passed');
    let passes = 0;
    for (let seed = 2; seed < 402; seed++) passes += Number((await runTrial(method, seed, replay)).result === 'passed');
    expect(passes / 400).toBeLessThan(0.02);
  });

  it('is failed by a photo that is turned and tipped on cue', async () => {
    const { result } = await filmTrial(models, method, 3, photoHolder(drawCandidate(looks[0]), 45), FPS / 2);
    expect(result).not.toBe('passed');
  });
});

describe('a trial', () => {
  const still: Bearing = { head: 3, gaze: -4, pitch: -8, openness: 0.14, shape: 1.2 };
  function doing(cue: LivenessCue): Bearing {
    const side = cue.endsWith('left') ? 1 : -1;
    if (cue.startsWith('turn')) return { ...still, head: still.head + 25 * side };
    if (cue.startsWith('look')) return { ...still, gaze: still.gaze + 12 * side };
    return cue === 'close-eyes' ? { ...still, openness: 0.05 } : still;
  }

  it('goes by the candidate’s own rest, also with narrow eyes', async () => {
    for (const method of METHODS) {
      expect((await runTrial(method, 1, (_, cue) => doing(cue))).result).toBe('passed');
    }
  });

  it('is not passed by a recording that runs through every move at any pace', async () => {
    const moves = ['rest', 'look-left', 'turn-left', 'close-eyes', 'look-right', 'turn-right'] as const;
    let passes = 0;
    for (let seed = 0; seed < 600; seed++) {
      const seconds = 0.1 + 0.1 * (seed % 8);
      const see = (t: number) => doing(moves[Math.max(0, Math.floor(((t % (1.5 + 5 * seconds)) - 1.5) / seconds) + 1)]);
      passes += Number((await runTrial(METHODS[seed % 3], seed, see)).result === 'passed');
    }
    expect(passes).toBeLessThanOrEqual(3);
  });

  it('names what went wrong', async () => {
    const mirrored = (cue: LivenessCue) =>
      cue.replace(/left|right/, (side) => (side === 'left' ? 'right' : 'left')) as LivenessCue;
    const subjects = {
      'no-answer': () => still,
      'wrong-move': (_: number, cue: LivenessCue) => doing(mirrored(cue)),
      restless: (t: number) => ({ ...still, head: 30 * Math.sin(8 * t) }),
      'face-lost': (t: number, cue: LivenessCue) => (t > 1 && t < 2 ? null : doing(cue)),
    };
    for (const [failure, see] of Object.entries(subjects))
      expect((await runTrial('turn-and-look', 1, see)).result).toBe(failure);
  });

  it('is one of 640 orders, each with two turns and two looks at least', () => {
    const dice = new Dice(1);
    const orders = new Set(
      Array.from(
        { length: 10_000 },
        () => `${drawChallenge('turn-and-look', () => dice.between(0, 1)).map(({ move }) => move)}`,
      ),
    );
    expect(orders.size).toBe(640);
    for (const order of orders)
      expect(order).toSatisfy((moves: string) => /turn.*turn/.test(moves) && /look.*look/.test(moves));
  });
});
