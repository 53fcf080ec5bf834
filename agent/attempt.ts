import type { CalibrationGrade } from '../protocol/calibration.ts';
import type { KioskView } from '../protocol/kiosk.ts';
import type { Rules } from '../protocol/rules.ts';
import type { Assignment, SeatStatus } from '../protocol/seat-messages.ts';
import type { Baseline } from '../vision/gaze/baseline.ts';
import type { ScreenSize } from '../vision/gaze/screen.ts';
import { liveClock } from './capture/live.ts';
import type { Input } from './config.ts';
import { FlagRecorder } from './flag-recorder.ts';
import { advance, type Flow, type FlowEvent, NEW_FLOW } from './kiosk/flow.ts';
import { taskOf, viewOf } from './kiosk/kiosk.ts';
import type { HubLink } from './link/hub-link.ts';
import { Supervisor } from './supervisor.ts';
import type { FrameReport, Report, SeatingGuide } from './worker/messages.ts';

/** After this long without a judged frame the seat stops saying that it monitors, well before the watchdog acts. */
const FRESH_SECONDS = 3;

export interface Seat {
  readonly input: Input;
  readonly screen: ScreenSize;
  readonly liveFps: number;
  readonly link: Pick<HubLink, 'sendFrame' | 'sendFlag' | 'sendClip'>;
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
  readonly #seat: Seat;
  readonly #recorder: FlagRecorder;
  #rules: Rules;
  #supervisor: Supervisor;
  #flow: Flow = NEW_FLOW;
  #learnt: { baseline: Baseline; grade: CalibrationGrade } | undefined;
  #latest: Latest | undefined;
  #sent: { slot: number; jpeg: Buffer } | undefined;
  #lastProblem = '';

  constructor({ attempt, rules }: Assignment, seat: Seat) {
    this.id = attempt;
    this.#rules = rules;
    this.#seat = seat;
    this.#recorder = new FlagRecorder(seat.link, seat.log);
    this.#supervisor = this.#supervise();
  }

  get status(): Pick<SeatStatus, 'state' | 'calibration'> {
    return { state: this.#fresh?.state ?? 'starting', calibration: this.#learnt?.grade ?? 'uncalibrated' };
  }

  get view(): KioskView {
    return viewOf(this.#flow, {
      status: this.status,
      clipsShowEyes: this.#rules.hiding !== 'avatar',
      guide: this.#fresh?.guide,
      avatarJpeg: this.#fresh && this.#sent?.jpeg,
    });
  }

  /** False when the event changed nothing. */
  advance(event: FlowEvent): boolean {
    const before = this.#flow;
    if (event.type === 'start' && !this.#fresh?.guide?.faceFound) return false;
    this.#flow = advance(before, event, liveClock());
    this.#supervisor.assign(taskOf(this.#flow, this.#seat.isPageOpen()));
    this.#seat.changed();
    return this.#flow !== before;
  }

  /** The calibration is kept. No clip mixes frames from under the old rules and the new. */
  changeRules(rules: Rules): void {
    void this.#supervisor.stop();
    if (this.#learnt && rules.hiding !== this.#rules.hiding) {
      this.#learnt.baseline = { ...this.#learnt.baseline, hash: undefined };
    }
    this.#rules = rules;
    this.#supervisor = this.#supervise();
    this.#loseSight();
  }

  /** Capture stops at once. Resolves when the worker is gone and the last clip is in the outbox. */
  async end(): Promise<void> {
    await Promise.all([this.#supervisor.stop(), this.#recorder.breakOff()]);
  }

  get #fresh(): Latest | undefined {
    return this.#latest && liveClock() - this.#latest.at < FRESH_SECONDS ? this.#latest : undefined;
  }

  #supervise(): Supervisor {
    const { input, screen, log } = this.#seat;
    return new Supervisor({
      job: () => ({ type: 'watch', input, screen, rules: this.#rules, baseline: this.#learnt?.baseline }),
      onReport: (report) => this.#take(report),
      onLoss: (explanation) => {
        log(explanation);
        this.#loseSight();
      },
    });
  }

  #loseSight(): void {
    this.#latest = undefined;
    void this.#recorder.breakOff();
    this.advance({ type: 'sight-lost' });
  }

  #take(report: Report): void {
    switch (report.type) {
      case 'frame':
        this.#takeFrame(report);
        break;
      case 'camera-lost':
        this.#latest = { at: liveClock(), state: 'camera-fault' };
        this.#sent = undefined;
        this.#recorder.record(report.t, this.#rules.hiding, null, report.flags);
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

  #takeFrame({ t, flags, live, recorded, cameraFault, dropped, sampledDot, guide }: FrameReport): void {
    const state = cameraFault ? 'camera-fault' : recorded ? 'monitoring' : 'calibrating';
    this.#latest = { at: liveClock(), state, guide };
    this.#lastProblem = '';
    this.#seat.countFrame(dropped);
    this.#recorder.record(t, this.#rules.hiding, recorded ?? live, flags);
    const slot = Math.floor(t * this.#seat.liveFps);
    if (slot !== this.#sent?.slot) {
      this.#sent = { slot, jpeg: live.jpeg };
      this.#seat.link.sendFrame(live);
    }
    this.advance(sampledDot === undefined ? { type: 'tick' } : { type: 'sampled', dot: sampledDot });
  }
}
