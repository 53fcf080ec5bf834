import type { LivenessCue } from '../../protocol/kiosk.ts';
import { looks } from '../../rehearsal/looks.ts';
import { parts } from '../../rehearsal/parts.ts';
import { Performer } from '../../rehearsal/performer.ts';
import type { Picture, RawFrame } from '../../vision/frame.ts';
import type { Point } from '../../vision/geometry.ts';
import { type FrameSource, sourceOf } from '../capture/frames.ts';
import { playLive } from '../capture/live.ts';
import type { Input } from '../config.ts';
import { ANALYSIS_FPS } from './messages.ts';

/** What the kiosk asks of the candidate: at a watched seat perhaps a dot, and at check-in a card or a cue. */
export type Shown = { readonly dot: Point | null } | { readonly asked: LivenessCue | 'card' };

/** A drawn candidate, in real time. Their part, and any stand-in's turn, start when watching does. */
export function openDrawn(input: Extract<Input, { kind: 'rehearsal' }>, shown: () => Shown): FrameSource {
  const { card, standIn, followsDots, followsCues } = input;
  const look = looks[input.look];
  const performer = new Performer(look, parts[input.part]);
  let holdingCard: Picture | undefined;

  async function pictureAt(t: number, now: Shown): Promise<Picture> {
    if ('dot' in now) {
      if (followsDots) performer.lookAt(now.dot);
      return performer.frameAt(t, standIn && t >= standIn.afterSeconds ? looks[standIn.look] : look);
    }
    if (now.asked === 'card' && card) {
      holdingCard ??= await (await import('../../rehearsal/cards/card-scene.ts')).drawCardScene({ ...card, look });
      return holdingCard;
    }
    performer.obey(now.asked === 'card' || !followsCues ? 'rest' : now.asked);
    return performer.frameAt(t);
  }

  async function* frames(): AsyncGenerator<RawFrame> {
    for (let tick = 0; ; tick++) {
      const t = tick / ANALYSIS_FPS;
      yield { kind: 'raw', t, ...(await pictureAt(t, shown())) };
    }
  }
  return playLive(sourceOf(frames()), ANALYSIS_FPS);
}
