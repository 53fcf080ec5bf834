import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../protocol/user-error.ts';
import type { RawFrame } from '../../vision/frame.ts';
import type { FrameSource } from '../capture/frame-source.ts';
import type { Lent } from '../capture/pixel-pool.ts';

const TICK_SECONDS = 0.5;
/** Longer than a busy machine or a looping video holds a frame back. */
const SILENT_SECONDS = 3;
const REOPEN_SECONDS = 1;

export type Sight =
  | { readonly type: 'frame'; readonly frame: RawFrame & Lent; readonly dropped: number }
  | { readonly type: 'waiting' }
  /** `problem` is set on the sight that brings the news. */
  | { readonly type: 'lost'; readonly problem?: string };

/** Never ends and is never quiet for longer than a tick: a source that fails is opened again and again. */
export async function* keepSight(open: () => Promise<FrameSource>): AsyncGenerator<Sight, never> {
  const sights = reopening(open);
  let latest: Sight['type'] = 'waiting';
  for (;;) {
    const next = sights.next();
    let sight = await withinTick(next);
    for (let silence = TICK_SECONDS; !sight; silence += TICK_SECONDS) {
      if (latest === 'frame' && silence >= SILENT_SECONDS) latest = 'lost';
      yield { type: latest === 'lost' ? 'lost' : 'waiting' };
      sight = await withinTick(next);
    }
    latest = sight.value.type;
    yield sight.value;
  }
}

async function* reopening(open: () => Promise<FrameSource>): AsyncGenerator<Sight, never> {
  for (;;) {
    try {
      const source = await open();
      let counted = 0;
      for await (const frame of source) {
        const dropped = source.dropped - counted;
        counted += dropped;
        yield { type: 'frame', frame, dropped };
      }
      yield { type: 'lost' };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      yield { type: 'lost', problem: error.message };
    }
    await sleep(REOPEN_SECONDS * 1000);
  }
}

function withinTick<Value>(promise: Promise<Value>): Promise<Value | null> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, TICK_SECONDS * 1000, null);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
