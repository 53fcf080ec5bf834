import { isDeepStrictEqual } from 'node:util';
import type { CalibrationGrade } from '../protocol/calibration.ts';
import { cameraStartSeconds } from '../protocol/exam.ts';
import type { KioskView } from '../protocol/kiosk.ts';
import type { Assignment, SeatStatus } from '../protocol/seat-messages.ts';
import type { Baseline } from '../vision/gaze/baseline.ts';
import type { ScreenSize } from '../vision/gaze/screen.ts';
import { liveClock } from './capture/live.ts';
import type { ClipSender } from './clips/clip-sender.ts';
import type { Input } from './config.ts';
import { FlagGate } from './exam/flag-gate.ts';
import { FlagRecorder, type Moment } from './flag-recorder.ts';
import type { Inference } from './inference/inference.ts';
import { advance, type Flow, type FlowEvent, IN_PERSON_FLOW, NEW_FLOW } from './kiosk/flow.ts';
import { taskOf, viewOf } from './kiosk/kiosk.ts';
import type { HubLink } from './link/hub-link.ts';
import { CameraMeter } from './readiness/camera-meter.ts';
import { type Glimpse, type Recheck, RecheckPlan } from './rechecks/plan.ts';
import type { Rechecks } from './rechecks/rechecks.ts';
import { Supervisor } from './supervisor.ts';
import type { FrameReport, Report, SeatingGuide } from './worker/messages.ts';

/** After this long without a judged frame the seat stops saying that it monitors, well before the watchdog acts. */
const FRESH_SECONDS = 3;
/** Covers a re-check's crops, and after an absence the sitting down. */
const RECHECK_CLIP_SECONDS = 6;
/** How long the screen stays covered after a pause for want of a good look at the face. The re-check stays due. */
const RETURN_SECONDS = 10;

export interface Seat {
  readonly input: Input;
  readonly inference?: Inference;
  readonly screen: ScreenSize;
  readonly liveFps: number;
  readonly link: Pick<HubLink, 'sendFrame' | 'sendFlag' | 'wantsSmallFrames'>;
  readonly clips: ClipSender;
  readonly rechecks: Pick<Rechecks, 'send'>;
  log(line: string): void;
  countFrame(dropped: number): void;
  isPageOpen(): boolean;
  /** The view or the status may have changed. */
  changed(): void;
}

interface Latest {
  readonly at: number;
  readonly state: SeatStatus['state'];
  readonly guide?: SeatingGuide;
}

/** The monitoring of one candidate. All that the seat knows of them is here and in its worker, and goes with it. */
export class Attempt {
  readonly id: string;
  readonly meter = new CameraMeter();
  readonly #seat: Seat;
  readonly #recorder: FlagRecorder;
  readonly #gate = new FlagGate();
  /** The hub may ask about one twice. */
  readonly #flagsByHand = new Set<string>();
  #assignment: Assignment;
  /** Only while the candidate's identity is re-checked. */
  #plan: RecheckPlan | undefined;
  #supervisor: Supervisor;
  #flow: Flow = NEW_FLOW;
  #learnt: { baseline: Baseline; grade: CalibrationGrade } | undefined;
  #latest: Latest | undefined;
  #sent: { slot: number; jpeg: Buffer } | undefined;
  #lastProblem = '';
  #paused = false;
  #returningUntil = 0;
  #startingUntil = 0;

  constructor(assignment: Assignment, seat: Seat) {
    this.id = assignment.attempt;
    this.#assignment = assignment;
    this.#seat = seat;
    this.#recorder = new FlagRecorder(seat.link, seat.clips);
    this.#followIdentity();
    this.#supervisor = this.#supervise();
  }

  get status(): Pick<SeatStatus, 'state' | 'calibration'> {
    return { state: this.#fresh?.state ?? 'starting', calibration: this.#learnt?.grade ?? 'uncalibrated' };
  }

  get step(): Flow['step'] {
    return this.#flow.step;
  }

  /** The camera has just been switched on, and has neither shown anything nor failed. */
  get isStarting(): boolean {
    return liveClock() < this.#startingUntil;
  }

  /** From the end of a pause until the re-check has been sent. Its answer holds nobody up. */
  get isReturning(): boolean {
    return this.#plan !== undefined && liveClock() < this.#returningUntil;
  }

  get view(): KioskView {
    return viewOf(this.#flow, {
      status: this.status,
      identity: this.#assignment.identity,
      clipsShowEyes: this.#assignment.rules.hiding !== 'avatar',
      guide: this.#fresh?.guide,
      avatarJpeg: this.#fresh && this.#sent?.jpeg,
    });
  }

  /** False when the event changed nothing. */
  advance(event: FlowEvent): boolean {
    const before = this.#flow;
    if (event.type === 'start' && (this.#paused || !this.#fresh?.guide?.faceFound)) return false;
    this.#flow = advance(before, event, liveClock());
    this.#supervisor.assign(taskOf(this.#flow, this.#seat.isPageOpen(), this.#paused));
    this.#seat.changed();
    return this.#flow !== before;
  }

  /** In a pause nothing is judged or recorded. Whoever is there at its end is re-checked. */
  setPaused(paused: boolean): void {
    if (paused === this.#paused) return;
    this.#paused = paused;
    this.#returningUntil = paused ? 0 : liveClock() + RETURN_SECONDS;
    this.#plan &&= new RecheckPlan(Math.random);
    this.advance({ type: paused ? 'paused' : 'tick' });
  }

  /** Until their exam begins, behaviour raises no flag. The camera is watched, and identity re-checked, all the same. */
  setWaiting(waiting: boolean): void {
    this.#gate.setWaiting(waiting, liveClock());
  }

  /** The calibration is kept. No clip mixes frames from under the old rules and the new. */
  reassign(assignment: Assignment): void {
    if (isDeepStrictEqual({ ...assignment, exam: null }, { ...this.#assignment, exam: null })) return;
    void this.#supervisor.stop();
    if (this.#learnt && assignment.rules.hiding !== this.#assignment.rules.hiding) {
      this.#learnt.baseline = { ...this.#learnt.baseline, hash: undefined };
    }
    this.#assignment = assignment;
    this.#followIdentity();
    this.#supervisor = this.#supervise();
    this.#loseSight();
  }

  /** For a flag that the hub raised, which has its re-check like any other. False when the seat holds nothing of those seconds. */
  sealRecent(flagId: string, seconds: number, secondsAgo: number): Promise<boolean> {
    if (this.#plan && !this.#flagsByHand.has(flagId)) this.#recheck(this.#plan.forFlags([flagId], liveClock()));
    this.#flagsByHand.add(flagId);
    const until = liveClock() - secondsAgo;
    return this.#recorder.sendBetween(flagId, until - seconds, until);
  }

  /** Capture stops at once. Resolves when the worker is gone and the last clip is in the outbox. */
  async end(): Promise<void> {
    await Promise.all([this.#supervisor.stop(), this.#recorder.breakOff()]);
  }

  get #fresh(): Latest | undefined {
    return this.#latest && liveClock() - this.#latest.at < FRESH_SECONDS ? this.#latest : undefined;
  }

  #followIdentity(): void {
    const { identity } = this.#assignment;
    this.#plan = identity === 'rechecked' ? (this.#plan ?? new RecheckPlan(Math.random)) : undefined;
    if (identity === 'in-person') this.#flow = IN_PERSON_FLOW;
  }

  #supervise(): Supervisor {
    const { input, inference, screen, liveFps, link, log } = this.#seat;
    const [{ rules }, crops] = [this.#assignment, this.#plan !== undefined];
    this.#startingUntil = liveClock() + cameraStartSeconds;
    return new Supervisor({
      inference,
      job: () => ({ type: 'watch', input, screen, liveFps, rules, crops, baseline: this.#learnt?.baseline }),
      wantsSmallFrames: () => link.wantsSmallFrames,
      onReport: (report) => this.#take(report),
      onLoss: (explanation) => {
        log(explanation);
        this.#startingUntil = 0;
        this.#loseSight();
      },
    });
  }

  #loseSight(): void {
    this.#latest = undefined;
    this.#gate.forget();
    void this.#recorder.breakOff();
    this.advance({ type: 'sight-lost' });
  }

  #take(report: Report): void {
    this.meter.take(report);
    switch (report.type) {
      case 'frame':
        this.#takeFrame(report);
        break;
      case 'camera-lost':
        this.#latest = { at: liveClock(), state: 'camera-fault' };
        this.#sent = undefined;
        this.#record({ t: report.t, flags: report.flags, faceFound: false });
        this.advance({ type: 'sight-lost' });
        break;
      case 'learnt':
        this.#learnt = { baseline: report.baseline, grade: report.grade };
        this.advance({ type: 'sat-down' });
        break;
      case 'scored':
        this.advance(report);
        break;
      case 'problem':
        if (report.message !== this.#lastProblem) this.#seat.log(report.message);
        this.#lastProblem = report.message;
        break;
    }
  }

  #record(seen: Moment & Glimpse): void {
    const { rules, clipKey } = this.#assignment;
    const moment = { ...seen, flags: this.#gate.step(seen.t, seen.flags) };
    this.#startingUntil = 0;
    this.#recorder.record(moment, { mode: rules.hiding, clipKey });
    if (!this.#paused) for (const recheck of this.#plan?.step(moment) ?? []) this.#recheck(recheck);
  }

  #recheck(recheck: Recheck): void {
    if (recheck.cause === 'return') this.#returningUntil = 0;
    const [plan, { clipKey }] = [this.#plan, this.#assignment];
    const plain = this.#recorder.plainBetween(recheck.at - RECHECK_CLIP_SECONDS, recheck.at);
    this.#seat.rechecks.send(recheck, { attempt: this.id, clipKey, plain }, (answer) => plan?.hear(answer));
  }

  #takeFrame(report: FrameReport): void {
    const { t, live, recorded, cameraFault, dropped, sampledDot, guide } = report;
    const isPreparing = this.#gate.isWaiting || (!recorded && this.#flow.step === 'dots');
    const state = cameraFault ? 'camera-fault' : isPreparing ? 'calibrating' : 'monitoring';
    this.#latest = { at: liveClock(), state, guide };
    this.#lastProblem = '';
    this.#seat.countFrame(dropped);
    this.#record({ ...report, hidden: this.#paused ? undefined : (recorded ?? live) });
    const slot = Math.floor(t * this.#seat.liveFps);
    if (slot !== this.#sent?.slot) {
      this.#sent = { slot, jpeg: live.jpeg };
      this.#seat.link.sendFrame(report.forHub ?? live);
    }
    this.advance(sampledDot === undefined ? { type: 'tick' } : { type: 'sampled', dot: sampledDot });
  }
}
