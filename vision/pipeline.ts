import type { CalibrationGrade } from '../protocol/calibration.ts';
import type { Flag } from '../protocol/flag.ts';
import type { Rules } from '../protocol/rules.ts';
import { HEAD_LIMITS, type Look } from './anomaly/attention.ts';
import { type DHash, dHash, hashDistance } from './anomaly/dhash.ts';
import { Flagger } from './anomaly/flagger.ts';
import { type Anomaly, type Evidence, judge } from './anomaly/judge.ts';
import { DHASH_LIMIT, type Hashes, Posture } from './anomaly/posture.ts';
import { drawRestingAvatar } from './anomaly/resting-avatar.ts';
import { faultCue } from './anomaly/surroundings.ts';
import type { RawFrame } from './frame.ts';
import { averagePose, type Baseline, uncalibratedBaseline } from './gaze/baseline.ts';
import type { Boundary } from './gaze/boundary.ts';
import type { Calibration } from './gaze/calibration.ts';
import { GazeFollower } from './gaze/follower.ts';
import { Opening } from './gaze/opening.ts';
import { type GazeSample, sampleFace } from './gaze/sample.ts';
import { DEFAULT_SCREEN, type ScreenSize } from './gaze/screen.ts';
import type { Point } from './geometry.ts';
import type { HiddenFrame } from './hiding/hidden-frame.ts';
import { type Hidden, Hider } from './hiding/hider.ts';
import type { Observation } from './observation.ts';
import { type Models, Observer } from './observer.ts';

export interface PipelineOptions {
  readonly rules: Rules;
  /** Treat each frame alone, with no tracking or smoothing. */
  readonly stills?: boolean;
  readonly screen?: ScreenSize;
  /** Models that are loaded already, to share them between pipelines. */
  readonly models?: Models;
}

export interface FrameResult {
  readonly observation: Observation;
  /** In screen units. */
  readonly gaze: Point | null;
  readonly anomaly: Anomaly;
  readonly signals: { readonly dhashDistance: number };
  /** Always `avatar`. */
  readonly live: HiddenFrame;
  /** In the sitting's mode, for clips. */
  readonly recorded: HiddenFrame;
  /** The flags that this frame raised or ended. */
  readonly flags: Flag[];
}

export interface Limits {
  readonly boundary: Boundary;
  readonly dhashBits: number;
  readonly head: typeof HEAD_LIMITS;
}

/** After a stall, one frame stands for at most this long, so that it cannot raise a flag alone. */
const LONGEST_FRAME_SECONDS = 1;

/** A pose far from the normal one takes this many times longer to become it: a moved chair does, a lean does not. */
const UNUSUAL_SETTLING = 6;

/** One frame's way, from camera pixels to hidden frames and flags. The live seat, `analyze` and the benchmarks all run it. */
export class Pipeline {
  private readonly rules: Rules;
  private readonly stills: boolean;
  private readonly screen: ScreenSize;
  private readonly observer: Observer;
  private readonly restingHash: DHash;
  private readonly hider: Hider;
  private readonly follower: GazeFollower;
  private readonly flagger = new Flagger();
  private opening: Opening | undefined;
  private learnt: { baseline: Baseline; posture: Posture } | undefined;
  private lastLook: Look | null = null;
  private lastTime: number | undefined;

  static async create(options: PipelineOptions): Promise<Pipeline> {
    const { rules, stills, models } = options;
    const observer = await Observer.create({ stills, models, maskEveryFrame: rules.hiding !== 'avatar' });
    return new Pipeline(options, observer, dHash(await drawRestingAvatar()));
  }

  private constructor(
    { rules, stills = false, screen = DEFAULT_SCREEN }: PipelineOptions,
    observer: Observer,
    restingHash: DHash,
  ) {
    this.rules = rules;
    this.stills = stills;
    this.screen = screen;
    this.observer = observer;
    this.restingHash = restingHash;
    this.hider = new Hider(rules.hiding);
    this.follower = new GazeFollower(screen);
    this.opening = stills ? undefined : new Opening(screen);
  }

  /** What has been learnt of the candidate; undefined until the opening seconds or a calibration are over. */
  get baseline(): Baseline | undefined {
    return this.opening ? undefined : this.learnt?.baseline;
  }

  get grade(): CalibrationGrade {
    return this.learnt?.baseline.grade ?? 'uncalibrated';
  }

  get limits(): Limits {
    const { boundary } =
      this.learnt?.baseline ?? uncalibratedBaseline(averagePose({ width: 1, height: 1 }), this.screen);
    return { boundary, dhashBits: DHASH_LIMIT, head: HEAD_LIMITS };
  }

  useBaseline(baseline: Baseline): void {
    this.opening = undefined;
    this.learn(baseline);
  }

  /** A poor calibration leaves head pose alone to be judged. One that saw no face changes nothing. */
  useCalibration({ baseline }: Calibration): void {
    if (baseline) this.useBaseline(baseline);
  }

  /** Measures a frame for a calibration, and judges nothing. */
  async sample(frame: RawFrame): Promise<{ observation: Observation; sample: GazeSample | null; live: HiddenFrame }> {
    const observation = await this.observer.observe(frame);
    const { live, hashes } = await this.hide(frame, observation, null);
    return {
      observation,
      sample: observation.face && { ...sampleFace(observation.face, frame.t), hash: hashes.veiled },
      live,
    };
  }

  async process(frame: RawFrame): Promise<FrameResult> {
    const elapsed = this.advanceTo(frame.t);
    const observation = await this.observer.observe(frame);
    const { face } = observation;
    const sample = face && sampleFace(face, frame.t);
    const baseline = this.learnt?.baseline ?? this.firstImpression(frame, sample);
    if (this.stills || !sample) this.follower.forget();
    const { point: gaze, look } = sample ? this.follower.follow(sample, baseline) : { point: null, look: null };
    this.lastLook = look ?? (this.stills ? null : this.lastLook);

    const { live, recorded, hashes } = await this.hide(frame, observation, look?.gaze ?? null);
    const hash = this.compare(hashes);
    const usual = this.learnt?.posture.neutral ?? baseline.neutral;
    const { cues, anomaly } = judge({ observation, look, lastLook: this.lastLook, usual, hash }, baseline, this.rules);

    if (sample && !this.stills) this.learnFrom(sample, hashes, elapsed, anomaly);
    const flags = this.flagger.step(cues, frame.t, elapsed);
    return { observation, gaze, anomaly, signals: { dhashDistance: hash.distance }, live, recorded, flags };
  }

  /** Call it on every tick that brings no frame. */
  cameraLost(t: number): Flag[] {
    return this.flagger.step({ camera: faultCue('unplugged') }, t, this.advanceTo(t));
  }

  /** Ends the open flags. More frames may follow. */
  finish(t: number): Flag[] {
    return this.flagger.finish(t);
  }

  private advanceTo(t: number): number {
    const elapsed = Math.min(t - (this.lastTime ?? t), LONGEST_FRAME_SECONDS);
    this.lastTime = t;
    return elapsed;
  }

  /** Until something is learnt, the candidate is taken to be an average person, sitting where they are now. */
  private firstImpression(frame: RawFrame, sample: GazeSample | null): Baseline {
    const place = sample && { centre: sample.centre, scale: sample.scale };
    return uncalibratedBaseline({ ...averagePose(frame), ...place }, this.screen);
  }

  private learn(baseline: Baseline): void {
    this.learnt = {
      baseline,
      posture: new Posture(baseline.neutral, { avatar: this.restingHash, veiled: baseline.hash }),
    };
  }

  private learnFrom(sample: GazeSample, hashes: Hashes, elapsed: number, anomaly: Anomaly): void {
    const provisional = this.opening?.add({ ...sample, hash: hashes.veiled }, elapsed);
    if (provisional) this.learn(provisional);
    else if (!anomaly.gaze)
      this.learnt?.posture.settle(sample, hashes, anomaly.dhash ? elapsed / UNUSUAL_SETTLING : elapsed);
    if (this.opening?.isOver) this.opening = undefined;
  }

  private compare(hashes: Hashes): Evidence['hash'] {
    const distance = this.learnt?.posture.distanceTo(hashes) ?? hashDistance(hashes.avatar, this.restingHash);
    return { distance, limit: DHASH_LIMIT };
  }

  private async hide(
    frame: RawFrame,
    observation: Observation,
    gaze: Point | null,
  ): Promise<Hidden & { hashes: Hashes }> {
    const neutral = this.learnt?.posture.neutral ?? null;
    const { live, recorded } = await this.hider.hide(frame, observation, { neutral, gaze, stills: this.stills });
    return {
      live,
      recorded,
      hashes: { avatar: dHash(live), veiled: recorded.mode === 'avatar' ? undefined : dHash(recorded) },
    };
  }
}
