import { setImmediate as nextTurn } from 'node:timers/promises';
import type { HidingMode } from '../../protocol/rules.ts';
import type { RawFrame } from '../frame.ts';
import type { Observation } from '../observation.ts';
import { isBeyondDoubt, NOTHING_RECENT, remember } from './doubt.ts';
import { drawScene } from './draw-scene.ts';
import { drawVeiled } from './draw-veiled.ts';
import { type Drawing, Easel } from './easel.ts';
import { HIDDEN_HEIGHT, HIDDEN_WIDTH, type HiddenFrame } from './hidden-frame.ts';
import { EMPTY_SCENE, type HidingContext, type Scene, sceneOf } from './scene.ts';

export type { HidingContext };

export interface Hidden {
  /** Always `avatar`. */
  readonly live: HiddenFrame;
  /** For flagged clips: the sitting's mode, or `avatar` on any doubt. */
  readonly recorded: HiddenFrame;
}

/** Turns one camera's frames, in order, into what a proctor may see. */
export class Hider {
  readonly mode: HidingMode;
  readonly #avatarEasel = new Easel();
  readonly #veilEasel = new Easel();
  #scene: Scene = EMPTY_SCENE;
  #recent = NOTHING_RECENT;
  #avatar: { readonly key: string; readonly drawing: Drawing } | null = null;

  constructor(mode: HidingMode) {
    this.mode = mode;
  }

  async hide(frame: RawFrame, observation: Observation, context: HidingContext): Promise<Hidden> {
    // The canvas frees its read-back buffers only between turns of the event loop, and a tight loop gives it none.
    await nextTurn();
    this.#scene = sceneOf(observation, context, this.#scene);
    const live = brand('avatar', frame.t, this.#avatarOf(this.#scene));
    const recorded = this.#veil(frame, observation, context.stills) ?? live;
    this.#recent = remember(this.#recent, observation);
    return { live, recorded };
  }

  #veil(frame: RawFrame, observation: Observation, stills: boolean): HiddenFrame | null {
    const { mode } = this;
    if (mode === 'avatar') return null;
    try {
      if (!isBeyondDoubt(observation, frame, this.#recent, stills)) return null;
      const drawing = this.#veilEasel.paint((brush) => drawVeiled(brush, mode, frame, observation, this.#scene.gaze));
      return brand(mode, frame.t, drawing);
    } catch {
      // An error is one more doubt. The frame's `mode` tells the caller that it fell back.
      return null;
    }
  }

  #avatarOf(scene: Scene): Drawing {
    const key = JSON.stringify(scene);
    if (this.#avatar?.key !== key)
      this.#avatar = { key, drawing: this.#avatarEasel.paint((brush) => drawScene(brush, scene)) };
    return this.#avatar.drawing;
  }
}

function brand(mode: HidingMode, t: number, drawing: Drawing): HiddenFrame {
  return {
    mode,
    t,
    width: HIDDEN_WIDTH,
    height: HIDDEN_HEIGHT,
    rgba: drawing.rgba,
    get jpeg(): Buffer {
      return drawing.jpeg;
    },
  } as HiddenFrame;
}
