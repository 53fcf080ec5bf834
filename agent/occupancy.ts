import { join } from 'node:path';
import type { BarView, KioskAction, KioskView, Language } from '../protocol/kiosk.ts';
import { Attempt, type Seat } from './attempt.ts';
import { FrontDesk } from './checkin/front-desk.ts';
import { ExamDesk } from './exam/exam-desk.ts';
import { Farewell } from './exam/farewell.ts';
import type { HubLink } from './link/hub-link.ts';
import type { CameraMeter } from './readiness/camera-meter.ts';
import type { Rechecks } from './rechecks/rechecks.ts';

export type OccupiedSeat = Seat & {
  readonly link: HubLink;
  readonly rechecks: Rechecks;
  readonly directory: string;
  /** What each candidate starts in. */
  readonly language: Language;
};

/** Who is at the seat: nobody, someone checking in, or a candidate. It follows the assignment. */
export class Occupancy {
  readonly #seat: OccupiedSeat;
  #seated: { attempt: Attempt; exam: ExamDesk } | undefined;
  #desk: FrontDesk | undefined;
  #language: Language;
  #farewell: Farewell | undefined;
  #leaving: Promise<unknown> = Promise.resolve();
  /** Whether an empty seat is known to be so, and is not just one that has started, or is stopping. */
  #vacated = false;
  #ended = false;

  constructor(seat: OccupiedSeat) {
    this.#seat = seat;
    this.#language = seat.language;
  }

  get attempt(): Attempt | undefined {
    return this.#seated?.attempt;
  }

  get isOpen(): boolean {
    return this.#desk !== undefined;
  }

  get showsFarewell(): boolean {
    return this.#farewell !== undefined;
  }

  /** Undefined while the camera is off. */
  get meter(): CameraMeter | undefined {
    return this.attempt?.meter ?? this.#desk?.meter;
  }

  get view(): KioskView {
    return this.#farewell?.view ?? this.attempt?.view ?? this.#desk?.view ?? { step: 'vacant' };
  }

  get bar(): BarView {
    const exam = this.#seated?.exam;
    const vacated = !exam && !this.#ended && (this.#vacated || this.#seat.link.hasHeardHub);
    return { language: exam?.language ?? this.#language, exam: exam?.view ?? null, vacated };
  }

  /** False when the action is out of its place. */
  act(action: KioskAction): boolean {
    if (this.#seated) return this.#actSeated(action, this.#seated);
    if (action.type === 'language') this.#language = action.language;
    else if (!this.#farewell) return this.#desk?.act(action) ?? false;
    else if (action.type === 'continue') this.#reset();
    else return false;
    return true;
  }

  follow(): void {
    const { link, directory } = this.#seat;
    const { assignment, vacancy } = link;
    const [seated, desk] = [this.#seated, this.#desk];
    if (assignment && assignment.attempt === seated?.attempt.id) {
      seated.attempt.reassign(assignment);
      seated.exam.follow(assignment);
    } else if (desk && vacancy?.sitting === desk.vacancy.sitting && vacancy.desk === desk.vacancy.desk) {
      desk.vacancy = vacancy;
    } else {
      this.#release();
      seated?.exam.forget();
      this.#vacated ||= seated !== undefined;
      if (assignment && (seated || this.#farewell)) this.#reset();
      else if (seated && !this.#farewell) this.#seeOff(seated.attempt, seated.exam);
      this.#desk = vacancy ? new FrontDesk(vacancy, this.#seat, () => this.#reset()) : undefined;
      if (!assignment) return;
      const attempt = new Attempt(assignment, this.#seat);
      const bookmarkFile = join(directory, 'bookmark.json');
      this.#seated = { attempt, exam: new ExamDesk(assignment, attempt, this.#language, { link, bookmarkFile }) };
    }
  }

  /** Call it every second. */
  tick(): void {
    this.#seated?.exam.follow();
    this.attempt?.advance({ type: 'tick' });
    this.#desk?.tick();
    if (this.#farewell?.isOver) this.#reset();
  }

  /** For a stopping agent: the attempt goes on at the next start. Resolves when the last clip is in the outbox. */
  async end(): Promise<void> {
    this.#ended = true;
    this.#release();
    await this.#leaving;
  }

  #actSeated(action: KioskAction, { attempt, exam }: { attempt: Attempt; exam: ExamDesk }): boolean {
    if (action.type === 'finish' && action.attempt === attempt.id) {
      [this.#language, this.#farewell] = [exam.language, Farewell.finished()];
    }
    const taken = exam.act(action);
    if (taken && action.type === 'withdraw') this.#seat.rechecks.forget(attempt.id);
    return taken || attempt.advance(action);
  }

  /** Staff have moved or ended the attempt. Its candidate is told which, if they have the kiosk or the exam open. */
  #seeOff({ id }: Attempt, { language, view }: ExamDesk): void {
    const { link, changed, isPageOpen } = this.#seat;
    if (!view.entered && !isPageOpen()) this.#reset();
    else [this.#language, this.#farewell] = [language, Farewell.explained(link, id, changed)];
  }

  #release(): void {
    const [attempt, desk] = [this.attempt, this.#desk];
    [this.#seated, this.#desk] = [undefined, undefined];
    this.#leaving = Promise.all([this.#leaving, attempt?.end(), desk?.end()]).then(() => {});
  }

  /** Leaves nothing of the last candidate on the screen. */
  #reset(): void {
    [this.#language, this.#farewell] = [this.#seat.language, undefined];
  }
}
