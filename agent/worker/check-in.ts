import { randomInt } from 'node:crypto';
import { CardReader } from '../../vision/card/card-reader.ts';
import { FaceDetector } from '../../vision/face/detector.ts';
import { FaceFinder } from '../../vision/face/finder.ts';
import { FaceMesh } from '../../vision/face/mesh.ts';
import type { RawFrame } from '../../vision/frame.ts';
import { BestFrames } from '../../vision/identity/best-frames.ts';
import { drawChallenge } from '../../vision/liveness/challenge.ts';
import { bearingOf } from '../../vision/liveness/moves.ts';
import { Trial } from '../../vision/liveness/trial.ts';
import { Thumbnail } from '../../vision/scene/thumbnail.ts';
import { READING_SIZE } from '../capture/frames.ts';
import { liveClock } from '../capture/live.ts';
import type { Input } from '../config.ts';
import { CardWatch } from './card-watch.ts';
import type { Shown } from './drawn-input.ts';
import { openInput } from './input.ts';
import type { CheckInTask, Report, SendReport, Task } from './messages.ts';
import { seatingGuide } from './seating-guide.ts';
import { keepSight } from './sight.ts';

const RANDOM_STEPS = 2 ** 32;
const unforeseeable = (): number => randomInt(RANDOM_STEPS) / RANDOM_STEPS;

async function loadFinder(): Promise<FaceFinder> {
  const [near, far] = [await FaceDetector.load('near'), await FaceDetector.load('far')];
  return new FaceFinder({ near, far, mesh: await FaceMesh.load() }, false);
}

/** Holds the camera for one check-in. Its engines go with the process. */
export async function checkIn(input: Input, currentTask: () => Task, send: SendReport): Promise<void> {
  const readsCard = (): boolean => currentTask().type === 'read-card';
  let cards: CardWatch | undefined;
  let finder: Promise<FaceFinder> | undefined;
  let go: { run: number; trial: Trial; best: BestFrames } | undefined;
  const shown = (): Shown => ({ asked: readsCard() ? 'card' : (!go?.trial.result && go?.trial.cue) || 'rest' });

  async function see(frame: RawFrame, task: CheckInTask): Promise<Report> {
    if (task.type === 'read-card') {
      cards ??= new CardWatch(await CardReader.open(), readsCard, send);
      // It loads while the card is being held up, so the face check need not wait for it.
      finder ??= loadFinder();
      return cards.see(frame);
    }
    finder ??= loadFinder();
    const { face, others } = await (await finder).find(frame, new Thumbnail(frame));
    if (task.type === 'find-face') {
      return { type: 'face-sight', ...(await seatingGuide(frame, { face, others, fault: null })) };
    }

    const { run, method } = task;
    if (go?.run !== run) go = { run, trial: new Trial(drawChallenge(method, unforeseeable)), best: new BestFrames() };
    const { trial, best } = go;
    if (trial.result) return { type: 'waiting' };
    // The crops come from the very frames that answered the challenge.
    if (face) best.offer(frame, face);
    trial.step(frame.t, face && bearingOf(face));
    if (!trial.result) return { type: 'cue', cue: trial.cue, ...trial.progress };
    const liveness = { method, outcome: trial.result === 'passed' ? 'passed' : 'failed' } as const;
    return { type: 'challenged', run, liveness, crops: await best.crops(), card: (await cards?.picture()) ?? null };
  }

  for await (const sight of keepSight(() => openInput(input, shown, READING_SIZE))) {
    const task = currentTask();
    if (sight.type === 'lost') {
      if (sight.problem) await send({ type: 'problem', message: sight.problem });
      await send({ type: 'camera-lost', t: liveClock(), flags: [] });
    } else if (sight.type === 'frame' && isOfCheckIn(task)) await send(await see(sight.frame, task));
    else await send({ type: 'waiting' });
    if (sight.type === 'frame' && !cards?.holds(sight.frame)) sight.frame.giveBack?.();
  }
}

function isOfCheckIn(task: Task): task is CheckInTask {
  return task.type === 'read-card' || task.type === 'find-face' || task.type === 'challenge';
}
