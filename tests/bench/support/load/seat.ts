import { randomUUID } from 'node:crypto';
import { HubLink } from '../../../../agent/link/hub-link.ts';
import { RecheckPlan } from '../../../../agent/rechecks/plan.ts';
import { writeBody } from '../../../../protocol/checkin-bodies.ts';
import { readSeatClock } from '../../../../protocol/clock.ts';
import type { Flag } from '../../../../protocol/flag.ts';
import type { SeatCredentials } from '../../../../protocol/seat-messages.ts';
import type { Recording } from './recording.ts';

export const LIVE_FPS = 2;
/** As long as a real kiosk waits for its face check. */
const FACE_TIMEOUT_MS = 30_000;

/** A seat that replays a recording through the agent's own link, outbox and plan of re-checks. */
export class ReplayedSeat {
  readonly name: string;
  readonly link: HubLink;
  readonly refusals: string[] = [];
  /** When each flag was raised that no proctor has seen yet. */
  readonly unseenFlags: number[] = [];
  rechecksSent = 0;
  readonly #credentials: SeatCredentials;
  readonly #recording: Recording;
  readonly #plan = new RecheckPlan(Math.random);
  #glimpses = 0;
  #beats = Math.floor(Math.random() * 1000);

  constructor(credentials: SeatCredentials, directory: string, recording: Recording) {
    this.name = credentials.seat;
    this.#credentials = credentials;
    this.#recording = recording;
    this.link = new HubLink({ credentials, directory });
    this.link.on('receipt', ({ refused }) => refused && this.refusals.push(refused));
    this.link.answer('recheck-answer', (answer) => {
      this.#plan.hear(answer);
      return { clipSent: false };
    });
  }

  /** As if watching had begun long ago: the next random re-check is anywhere in its round. */
  joinMidway(roundSeconds: number): void {
    for (let beats = LIVE_FPS * (3 + Math.random() * roundSeconds); beats > 0; beats--) {
      if (this.#glimpse().length > 0) this.#plan.hear({ result: 'match', proxyFlag: null, roundSeconds });
    }
  }

  /** Call it `LIVE_FPS` times a second. */
  beat(): void {
    const { link } = this;
    const beat = this.#beats++;
    if (beat % LIVE_FPS === 0)
      link.sendStatus({ state: 'monitoring', calibration: 'good', analysed: 5 * beat, dropped: 0, gpuFailed: false });
    if (!link.assignment) return;
    const frames = link.wantsSmallFrames ? this.#recording.smallFrames : this.#recording.frames;
    link.sendFrame({ mode: 'avatar', jpeg: frames[beat % frames.length] });
    for (const recheck of this.#glimpse()) void this.#submit(recheck);
  }

  raiseFlag(): Flag {
    const id = randomUUID();
    const flag = { ...this.#recording.flag, id, group: id, start: readSeatClock().at - 2, end: null };
    this.unseenFlags.push(performance.now());
    this.link.sendFlag(flag);
    return flag;
  }

  recheckFor({ id }: Flag): Promise<void> {
    return this.#submit({ cause: 'flag', flags: [id], crops: this.#recording.laterCrops });
  }

  /** Sends its end, and both its clips. */
  async endFlag(flag: Flag): Promise<void> {
    const shift = flag.start - this.#recording.flag.start;
    this.link.sendFlag({ ...flag, end: readSeatClock().at });
    for (const { header, body } of this.#recording.clips) {
      const span = { flagId: flag.id, start: header.start + shift, end: header.end + shift };
      if (header.mode === 'plain') this.link.sendSealedClip({ ...span, sealed: body });
      else await this.link.sendClip({ ...header, ...span, mp4: body });
    }
  }

  /** Resolves to the check-in's id, and to the step that the hub leaves it at. */
  async checkIn(studentId: string) {
    const { link } = this;
    const checkIn = randomUUID();
    await link.ask('begin-check-in', { checkIn, consent: { choice: 'agreed', noticeVersion: 1 } });
    await link.ask('identify', { checkIn }, { body: writeBody('identify', { kind: 'typed', id: studentId }) });
    const body = writeBody('show-face', { crops: this.#recording.firstCrops, card: null });
    const liveness = { method: 'turn-and-look', outcome: 'passed' } as const;
    const standing = await link.ask('show-face', { checkIn, liveness }, { body, timeoutMs: FACE_TIMEOUT_MS });
    return { checkIn, step: standing?.step };
  }

  /** The link connects again by itself, with a full handshake. */
  cutCable(): void {
    this.link.useCertificate(this.#credentials);
  }

  /** The plan's clock counts frames, so that a stall of the generator does not pass for a candidate's absence. */
  #glimpse() {
    const { laterCrops } = this.#recording;
    const crop = laterCrops[++this.#glimpses % laterCrops.length];
    return this.#plan.step({ t: this.#glimpses / LIVE_FPS, flags: [], faceFound: true, crop });
  }

  async #submit({ crops, ...recheck }): Promise<void> {
    if (this.link.assignment?.identity !== 'rechecked') return;
    this.rechecksSent++;
    const content = {
      recheck: randomUUID(),
      attempt: this.link.assignment?.attempt,
      ...recheck,
      at: readSeatClock().at,
    };
    await this.link.submit('recheck', content, writeBody('recheck', { crops }));
  }
}
