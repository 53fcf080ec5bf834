import { randomUUID } from 'node:crypto';
import type { Consent } from '../../protocol/checkin.ts';
import type { Seat } from '../attempt.ts';
import { liveClock } from '../capture/live.ts';
import type { HubLink } from '../link/hub-link.ts';
import { CameraMeter } from '../readiness/camera-meter.ts';
import { Supervisor } from '../supervisor.ts';
import type { Report } from '../worker/messages.ts';
import { askHub } from './ask-hub.ts';
import { amend, type Dossier, type DossierEvent, newDossier, questionOf } from './dossier.ts';
import { type Latest, taskOf } from './views.ts';

const FRESH_SECONDS = 3;
/** Between two questions that tell the hub nothing new, and between two sets of readings. */
const PAUSE_SECONDS = { repeat: 0.9, readings: 0.15 };

export type CheckInSeat = Pick<Seat, 'input' | 'log' | 'changed'> & { readonly link: Pick<HubLink, 'ask'> };

/** One candidate's check-in. It has a worker, and so a camera and a card reader, only on the steps that need them. */
export class CheckIn {
  readonly id = randomUUID();
  readonly #seat: CheckInSeat;
  readonly #meter = new CameraMeter();
  #dossier: Dossier;
  #supervisor: Supervisor | undefined;
  #stopping: Promise<unknown> = Promise.resolve();
  #latest: { at: number; sight: Latest } | undefined;
  #asking = false;
  #asked = { kind: '', at: 0 };
  #ended = false;
  #lastProblem = '';

  constructor(consent: Consent | null, seat: CheckInSeat) {
    this.#seat = seat;
    this.#dossier = newDossier(consent, liveClock());
  }

  get dossier(): Dossier {
    return this.#dossier;
  }

  /** Undefined on a step that has the camera off. */
  get meter(): CameraMeter | undefined {
    return this.#supervisor && this.#meter;
  }

  get latest(): Latest {
    return this.#latest && liveClock() - this.#latest.at < FRESH_SECONDS ? this.#latest.sight : undefined;
  }

  /** Call it at least once a second. */
  tick(): void {
    this.take({ type: 'tick', cameraWorks: this.latest !== undefined && this.latest.type !== 'camera-lost' });
  }

  /** False when the event changed nothing. */
  take(event: DossierEvent): boolean {
    const { latest } = this;
    if (this.#ended || (event.type === 'challenge' && !(latest?.type === 'face-sight' && latest.faceFound)))
      return false;
    const before = this.#dossier;
    this.#dossier = amend(before, event, liveClock());
    this.#directCamera();
    void this.#tellHub();
    this.#seat.changed();
    return this.#dossier !== before;
  }

  /** Resolves when the camera is free. */
  async end(): Promise<void> {
    this.#ended = true;
    this.#directCamera();
    await this.#stopping;
  }

  #directCamera(): void {
    const task = this.#ended ? null : taskOf(this.#dossier);
    if (!task) {
      if (this.#supervisor) this.#stopping = this.#supervisor.stop();
      this.#supervisor = undefined;
      this.#latest = undefined;
      return;
    }
    this.#supervisor ??= new Supervisor({
      job: () => ({ type: 'check-in', input: this.#seat.input }),
      onReport: (report) => this.#hear(report),
      onLoss: (explanation) => {
        this.#seat.log(explanation);
        this.take({ type: 'sight-lost' });
      },
    });
    this.#supervisor.assign(task);
  }

  #hear(report: Report): void {
    this.#meter.take(report);
    switch (report.type) {
      case 'card-sight':
      case 'face-sight':
      case 'cue':
        this.#latest = { at: liveClock(), sight: report };
        this.tick();
        break;
      case 'camera-lost':
        this.#latest = { at: liveClock(), sight: report };
        this.take({ type: 'sight-lost' });
        break;
      case 'card-reading':
      case 'challenged':
        this.take(report);
        break;
      case 'problem':
        if (report.message !== this.#lastProblem) this.#seat.log(report.message);
        this.#lastProblem = report.message;
        break;
    }
  }

  async #tellHub(): Promise<void> {
    const dossier = this.#dossier;
    const question = questionOf(dossier);
    if (!question || this.#asking) return;
    const { kind } = question;
    const isRepeat = kind === 'check-in-standing' || kind === this.#asked.kind || dossier.hubAway;
    const pause = !isRepeat
      ? 0
      : kind === 'identify' && !dossier.hubAway
        ? PAUSE_SECONDS.readings
        : PAUSE_SECONDS.repeat;
    if (liveClock() - this.#asked.at < pause) return;
    this.#asking = true;
    this.#asked = { kind, at: liveClock() };
    const standing = await askHub(this.#seat.link, this.id, question, dossier);
    this.#asking = false;
    this.take(standing ? { type: 'answered', question, standing } : { type: 'hub-away' });
  }
}
