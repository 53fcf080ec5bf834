import { providersInUse, useProviders } from '../../models/runtime/model.ts';
import type { RawFrame } from '../../vision/frame.ts';
import type { Baseline } from '../../vision/gaze/baseline.ts';
import { calibrate } from '../../vision/gaze/calibration.ts';
import type { GazeSample } from '../../vision/gaze/sample.ts';
import type { Point } from '../../vision/geometry.ts';
import { type HiddenFrame, withoutRgba } from '../../vision/hiding/hidden-frame.ts';
import { EMPTY_SCENE, sceneOf } from '../../vision/hiding/scene.ts';
import { Pipeline } from '../../vision/pipeline.ts';
import { liveClock } from '../capture/live.ts';
import { dotAt } from '../kiosk/dots.ts';
import { CameraPixels } from './camera-pixels.ts';
import { FeedFrames } from './feed-frames.ts';
import { openInput } from './input.ts';
import type { FrameReport, Orders, SendReport, Task, WatchJob } from './messages.ts';
import { brightnessOf, seatingGuide } from './seating-guide.ts';
import { keepSight } from './sight.ts';

interface Run {
  readonly number: number;
  /** By dot. They hold pixels of the eyes, so they never leave this process. */
  readonly samples: Map<number, GazeSample[]>;
  /** The last dot that the page drew. */
  dot?: number;
}

type Findings = Omit<FrameReport, 'type' | 't' | 'dropped' | 'light' | 'live'> & { readonly live: HiddenFrame };

/** Runs the pipeline on the seat's input for good. Every turn of its loop reports, so silence means a hang. */
export async function watch(job: WatchJob, orders: Orders, send: SendReport): Promise<void> {
  useProviders(job.plan ?? {}, (reason) => void send({ type: 'fell-back', provider: providersInUse(), reason }));
  const pipeline = await Pipeline.create({ rules: job.rules, screen: job.screen });
  if (job.baseline) pipeline.useBaseline(job.baseline);
  await send({ type: 'loaded', provider: providersInUse() });
  let scene = EMPTY_SCENE;
  const pixels = new CameraPixels(job.crops);
  const feed = job.liveFps === undefined ? undefined : new FeedFrames(job.liveFps);
  let run: Run | undefined;
  const shownDot = (): Point | null => (run?.dot === undefined ? null : dotAt(run.dot));
  let reported: Baseline | undefined = job.baseline;

  async function reportLearning(): Promise<void> {
    const { baseline, grade } = pipeline;
    if (baseline && baseline !== reported) await send({ type: 'learnt', baseline, grade });
    reported = baseline;
  }

  async function score(samples: Map<number, GazeSample[]>, keepPoor: boolean): Promise<void> {
    const dots = [...samples].map(([dot, samples]) => ({ target: dotAt(dot), samples }));
    const calibration = calibrate(dots, job.screen);
    if (calibration.grade !== 'poor' || keepPoor) pipeline.useCalibration(calibration);
    await reportLearning();
    await send({ type: 'scored', grade: calibration.grade, errorCm: calibration.errorCm });
  }

  async function sample(frame: RawFrame, { run: number, dot }: Extract<Task, { type: 'sample' }>): Promise<Findings> {
    if (run?.number !== number) run = { number, samples: new Map() };
    const { observation, sample, live } = await pipeline.sample(frame);
    run.dot = dot ?? run.dot;
    if (dot !== null) run.samples.set(dot, [...(run.samples.get(dot) ?? []), ...(sample ? [sample] : [])]);
    return {
      // Nothing is judged during the dots, so no flag may run on through them.
      flags: pipeline.finish(frame.t),
      live,
      recorded: null,
      cameraFault: observation.fault !== null,
      sampledDot: dot ?? undefined,
      ...(await pixels.of(frame, observation)),
    };
  }

  async function pause(frame: RawFrame): Promise<Findings> {
    const { observation, live } = await pipeline.sample(frame);
    const [cameraFault, faceFound] = [observation.fault !== null, observation.face !== null];
    return { flags: pipeline.finish(frame.t), live, recorded: null, cameraFault, faceFound };
  }

  function look(frame: RawFrame, task: Task): Promise<Findings> {
    if (task.type === 'sample') return sample(frame, task);
    return task.type === 'pause' ? pause(frame) : monitor(frame, task.type === 'monitor' && task.seatingGuide);
  }

  async function monitor(frame: RawFrame, guided: boolean): Promise<Findings> {
    const { observation, gaze, flags, live, recorded } = await pipeline.process(frame);
    // The marker passes through the avatar's own dead zones and steps, so a trace is no finer than the picture.
    const neutral = pipeline.baseline?.neutral ?? null;
    scene = sceneOf(observation, { neutral, gaze: pipeline.grade === 'head-pose' ? null : gaze, stills: false }, scene);
    const guide = guided ? await seatingGuide(frame, observation) : undefined;
    return {
      flags,
      live,
      recorded: { ...withoutRgba(recorded), marker: scene.gaze },
      cameraFault: observation.fault !== null,
      guide,
      ...(await pixels.of(frame, observation, guide?.plainJpeg)),
    };
  }

  let scored: Task | undefined;
  for await (const sight of keepSight(() => openInput(job.input, () => ({ dot: shownDot() })))) {
    const { task } = orders;
    if (task.type === 'score' && task !== scored) await score(run?.samples ?? new Map(), task.keepPoor);
    scored = task;
    if (task.type !== 'sample') run = undefined;

    if (sight.type === 'frame') {
      const { frame, dropped } = sight;
      const { live, ...findings } = await look(frame, task);
      const pictures = { live: withoutRgba(live), forHub: await feed?.of(live, orders.smallFrames) };
      await send({ type: 'frame', t: frame.t, dropped, light: brightnessOf(frame), ...findings, ...pictures });
      frame.giveBack?.();
      await reportLearning();
    } else if (sight.type === 'lost') {
      if (sight.problem) await send({ type: 'problem', message: sight.problem });
      const t = liveClock();
      await send({ type: 'camera-lost', t, flags: pipeline.cameraLost(t) });
    } else {
      await send(sight);
    }
  }
}
