import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DOT_COUNT, dotAt } from '../../../agent/kiosk/dots.ts';
import { advance, type Flow, type FlowEvent, NEW_FLOW } from '../../../agent/kiosk/flow.ts';
import { taskOf, viewOf } from '../../../agent/kiosk/kiosk.ts';

/** A page that draws each dot promptly, at a seat that analyses `fps` frames a second. */
function runDots(from: Flow, fps: number) {
  let flow = advance(from, { type: 'start' }, 0);
  const frames = new Map<number, number>();
  let now = 0;
  while (flow.step === 'dots') {
    now += 1 / fps;
    const { dot, shown } = flow;
    if (shown) frames.set(dot, (frames.get(dot) ?? 0) + 1);
    flow = advance(flow, shown ? { type: 'sampled', dot } : { type: 'dot-shown', index: dot }, now);
  }
  return { flow, frames, seconds: now };
}

const scored = (flow: Flow, grade: 'good' | 'poor') => advance(flow, { type: 'scored', grade, errorCm: 2 }, 0);

describe('the dots', () => {
  it('are the whole 5×5 grid, out to the edges, starting in the middle', () => {
    const dots = Array.from({ length: DOT_COUNT }, (_, index) => dotAt(index));
    expect(new Set(dots.map(({ x, y }) => `${x},${y}`)).size).toBe(25);
    for (const axis of ['x', 'y'] as const) {
      expect([...new Set(dots.map((dot) => dot[axis].toFixed(2)))].sort()).toEqual([
        '0.04',
        '0.27',
        '0.50',
        '0.73',
        '0.96',
      ]);
    }
    expect(dots[0]).toMatchObject({ x: 0.5, y: 0.5 });
  });

  it('all get a dozen frames in under 45 s', () => {
    const { flow, frames, seconds } = runDots(NEW_FLOW, 10);
    expect(flow.step).toBe('scoring');
    expect(frames.size).toBe(25);
    expect(Math.min(...frames.values())).toBeGreaterThanOrEqual(12);
    expect(seconds).toBeLessThan(45);
  });

  it('are fewer on a slow seat, not longer', () => {
    const { flow, frames, seconds } = runDots(NEW_FLOW, 3);
    expect(flow.step).toBe('scoring');
    expect(frames.size).toBeGreaterThan(12);
    expect(frames.get(0)).toBeGreaterThanOrEqual(7);
    expect(seconds).toBeLessThan(45);
  });
});

describe('the flow', () => {
  it('goes from a good result to ready', () => {
    const result = scored(runDots(NEW_FLOW, 10).flow, 'good');
    expect(result).toMatchObject({ step: 'result', errorCm: 2 });
    expect(advance(result, { type: 'continue' }, 0).step).toBe('ready');
  });

  it('offers a poor calibration again, and keeps the second', () => {
    const first = runDots(NEW_FLOW, 10).flow;
    expect(taskOf(first, true)).toEqual({ type: 'score', keepPoor: false });
    const again = scored(first, 'poor');
    expect(again).toMatchObject({ step: 'seating', setback: 'poor' });
    const second = runDots(again, 10).flow;
    expect(taskOf(second, true)).toEqual({ type: 'score', keepPoor: true });
    expect(scored(second, 'poor')).toMatchObject({ step: 'result', errorCm: null });
  });

  it('returns to seating when the page falls silent, and gives up on the third time', () => {
    const abandon = (flow: Flow) => advance(advance(flow, { type: 'start' }, 0), { type: 'tick' }, 6);
    expect(abandon(NEW_FLOW)).toMatchObject({ step: 'seating', setback: 'interrupted' });
    expect(abandon(abandon(abandon(NEW_FLOW))).step).toBe('result');
  });

  it('stops offering the dots a quarter of an hour after the candidate first sat down', () => {
    const waited = advance(NEW_FLOW, { type: 'tick' }, 5000);
    const seated = advance(advance(waited, { type: 'sat-down' }, 5000), { type: 'sat-down' }, 5800);
    expect(advance(seated, { type: 'start' }, 5899).step).toBe('dots');
    expect(advance(seated, { type: 'start' }, 5900).step).toBe('result');
  });

  it('bounds the time unjudged and ends the plain picture for good, whatever a page or worker does', () => {
    const kinds = [
      'start',
      'continue',
      'interrupt',
      'sight-lost',
      'sat-down',
      'dot-shown',
      'sampled',
      'scored',
    ] as const;
    const move = fc.record({
      type: fc.oneof(
        { arbitrary: fc.constantFrom(...kinds), weight: 1 },
        { arbitrary: fc.constantFrom('dot-shown', 'tick'), weight: 30 },
      ),
      dotOffset: fc.constantFrom(0, 0, 0, 1, -1),
      grade: fc.constantFrom('good', 'fair', 'poor'),
      // The agent ticks at least once a second.
      seconds: fc.constantFrom(0, 0.1, 1, 1),
    });
    const guide = { advice: 'well-seated', faceFound: true, plainJpeg: Buffer.from('plain') } as const;
    const facts = {
      status: { state: 'monitoring', calibration: 'good' },
      identity: 'unchecked',
      clipsShowEyes: false,
      guide,
    } as const;
    const reached = new Set<string>();
    fc.assert(
      fc.property(fc.array(move, { minLength: 1500, maxLength: 1500 }), (moves) => {
        let flow = NEW_FLOW;
        let [now, inThisRun, runs] = [0, 0, 0];
        let settled = false;
        for (const { type, dotOffset, grade, seconds } of moves) {
          const wasUnjudged = taskOf(flow, true).type === 'sample';
          const dot = (flow.step === 'dots' ? flow.dot : 0) + dotOffset;
          now += seconds;
          inThisRun = wasUnjudged ? inThisRun + seconds : 0;
          flow = advance(flow, { type, dot, index: dot, grade, errorCm: 3 } as FlowEvent, now);
          const task = taskOf(flow, true);
          if (!wasUnjudged && task.type === 'sample') runs++;
          reached.add(flow.step);
          settled ||= flow.step === 'result';
          const showsPlain = (task.type === 'monitor' && task.seatingGuide) || 'plainPicture' in viewOf(flow, facts);
          if (inThisRun >= 45 || runs > 3 || (settled && (showsPlain || task.type !== 'monitor'))) return false;
        }
        return true;
      }),
      { seed: 1, numRuns: 60, endOnFailure: true },
    );
    expect([...reached].sort()).toEqual(['dots', 'ready', 'result', 'scoring', 'seating']);
  });

  it('asks for no plain picture while no page is open', () => {
    expect(taskOf(NEW_FLOW, false)).toEqual({ type: 'monitor', seatingGuide: false });
  });
});
