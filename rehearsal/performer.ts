import type { LivenessCue } from '../protocol/kiosk.ts';
import type { Picture } from '../vision/frame.ts';
import type { Point } from '../vision/geometry.ts';
import { chance } from './chance.ts';
import { cuedPose, type GivenCue } from './cued.ts';
import { mix } from './curves.ts';
import { drawCandidate } from './draw.ts';
import type { Look } from './looks.ts';
import { lookingAt, type Pose, restingPose, SCREEN_MIDDLE } from './pose.ts';
import type { Script } from './script.ts';
import { trailing } from './working.ts';

/** From a dot's showing to the eyes' landing on it. */
const REACTION_SECONDS = [0.18, 0.3] as const;
/** More dots than the trailing head can still be following. */
const REMEMBERED_DOTS = 8;

/** Plays a script in front of the camera. */
export class Performer {
  readonly #look: Look;
  readonly #script: Script;
  #dots: { readonly point: Point; readonly from: number }[] = [];
  #cues: GivenCue[] = [];
  #latest = 0;

  constructor(look: Look, script: Script) {
    this.#look = look;
    this.#script = script;
  }

  /** Shows a calibration dot, in screen units, as of the latest frame. Null goes back to the script. */
  lookAt(point: Point | null): void {
    const from = this.#latest + mix(...REACTION_SECONDS, chance(Math.round(this.#latest * 1000)));
    const shown = this.#dots.at(-1)?.point;
    if (!point) this.#dots = [];
    else if (point.x !== shown?.x || point.y !== shown.y)
      this.#dots = [...this.#dots, { point, from }].slice(-REMEMBERED_DOTS);
  }

  /** Shows a cue of the face check, as of the latest frame. Null goes back to the script. */
  obey(cue: LivenessCue | null): void {
    if (!cue) this.#cues = [];
    else if (cue !== this.#cues.at(-1)?.cue) this.#cues = [...this.#cues.slice(-1), { cue, at: this.#latest }];
  }

  /** While following dots the candidate sits upright and still blinks; the script's clock runs on unseen. */
  poseAt(t: number): Pose {
    const scripted = this.#script.poseAt(t);
    if (this.#cues.length > 0) return cuedPose(this.#cues, t, scripted);
    if (this.#dots.length === 0) return scripted;
    const dotAt = (time: number): Point => this.#dots.findLast(({ from }) => from <= time)?.point ?? SCREEN_MIDDLE;
    const { blink, neighbour } = scripted;
    return { ...restingPose, blink, neighbour, ...lookingAt(dotAt(t), { headToward: trailing(dotAt, t) }) };
  }

  /** The picture `t` seconds into the script. A stand-in plays it under another `look`. */
  frameAt(t: number, look = this.#look): Picture {
    this.#latest = t;
    return drawCandidate(look, this.poseAt(t), Math.round(t * 1000));
  }
}
