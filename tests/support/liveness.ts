import type { LivenessCue } from '../../protocol/kiosk.ts';
import { Dice } from '../../rehearsal/chance.ts';
import { smoothstep } from '../../rehearsal/curves.ts';
import type { Look } from '../../rehearsal/looks.ts';
import { parts } from '../../rehearsal/parts.ts';
import { Performer } from '../../rehearsal/performer.ts';
import { rectified } from '../../vision/card/perspective.ts';
import { FaceFinder, type FaceModels } from '../../vision/face/finder.ts';
import type { Picture } from '../../vision/frame.ts';
import { drawChallenge, type Method } from '../../vision/liveness/challenge.ts';
import { type Bearing, bearingOf } from '../../vision/liveness/moves.ts';
import { Trial } from '../../vision/liveness/trial.ts';
import { Thumbnail } from '../../vision/scene/thumbnail.ts';

export const FPS = 10;
/** What the camera shows at a moment, knowing the cue. */
export type Subject = (t: number, cue: LivenessCue) => Picture;

export function bearingReader(models: FaceModels) {
  const finder = new FaceFinder(models, false);
  return async (picture: Picture, t: number) => {
    const { face } = await finder.find({ kind: 'raw', t, ...picture }, new Thumbnail(picture));
    return face && bearingOf(face);
  };
}

export async function runTrial(
  method: Method,
  seed: number,
  see: (t: number, cue: LivenessCue) => Bearing | null | Promise<Bearing | null>,
  fps = FPS,
) {
  const dice = new Dice(seed, 11);
  const trial = new Trial(drawChallenge(method, () => dice.between(0, 1)));
  let t = 0;
  for (; !trial.result; t += 1 / fps) trial.step(t, await see(t, trial.cue));
  return { result: trial.result, seconds: t, done: trial.progress.done };
}

export function filmTrial(models: FaceModels, method: Method, seed: number, subject: Subject, fps = FPS) {
  const read = bearingReader(models);
  return runTrial(method, seed, (t, cue) => read(subject(t, cue), t), fps);
}

export function follower(look: Look, seed: number): Subject {
  const performer = new Performer(look, parts.honest);
  return (t, cue) => {
    performer.obey(cue);
    return performer.frameAt(t + 7 * seed);
  };
}

/** A flat photo, held twice its width from the lens, turned about its upright and level axes and slid across. */
function held(photo: Picture, yaw: number, pitch: number, slide: number): Picture {
  const { width, height } = photo;
  const [turn, nod] = [yaw, pitch].map((degrees) => (degrees * Math.PI) / 180);
  const corner = (across: number, down: number) => {
    const [x, y] = [(across - slide) * width, down * height];
    const depth = 1 / (1 - (x * Math.tan(turn) + y * Math.tan(nod)) / (2 * width));
    return { x: width / 2 + (x * depth) / Math.cos(turn), y: height / 2 + (y * depth) / Math.cos(nod) };
  };
  return rectified(photo, [corner(-0.5, -0.5), corner(0.5, -0.5), corner(0.5, 0.5), corner(-0.5, 0.5)], width, height);
}

/** Someone who reads each cue and does to a photo what it asks: turns it, slides it, or tips it to narrow its eyes. */
export function photoHolder(photo: Picture, degrees: number): Subject {
  let given = { cue: 'rest' as LivenessCue, at: 0 };
  return (t, cue) => {
    if (cue !== given.cue) given = { cue, at: t };
    const share = cue === 'rest' ? 0 : smoothstep(0.3, 1.5, t - given.at);
    // Which way a photo must turn to be taken for a turning head is not obvious, so both are tried.
    const side = share * (cue.endsWith('left') ? 1 : -1) * Math.cos(Math.PI * smoothstep(1.8, 3.2, t - given.at));
    if (cue === 'close-eyes') return held(photo, 0, share * degrees, 0);
    return held(photo, side * degrees, 0, cue.startsWith('look') ? 0.15 * side : 0);
  };
}
