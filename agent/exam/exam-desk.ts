import { randomUUID } from 'node:crypto';
import { inPersonRules } from '../../protocol/checkin.ts';
import type { ExamStanding } from '../../protocol/exam.ts';
import type { ExamView, KioskAction, Language } from '../../protocol/kiosk.ts';
import type { Assignment } from '../../protocol/seat-messages.ts';
import type { Attempt } from '../attempt.ts';
import { liveClock } from '../capture/live.ts';
import type { HubLink } from '../link/hub-link.ts';
import { type Bookmark, loadBookmark, saveBookmark } from './bookmark.ts';
import { standingOf, timesOf } from './standing.ts';

/** Only the hub ends a pause. One that has been away this long may not be back in time, and must not cost the exam. */
const STRANDED_SECONDS = 30;

export interface ExamSeat {
  readonly link: Pick<HubLink, 'amendAssignment' | 'submit' | 'connected' | 'hubTime'>;
  readonly bookmarkFile: string;
}

type Watched = Pick<Attempt, 'status' | 'step' | 'isStarting' | 'isReturning' | 'setPaused' | 'setWaiting'>;

/** A seated candidate's exam: what their bar shows, and what its buttons do. */
export class ExamDesk {
  readonly #seat: ExamSeat;
  readonly #attempt: Watched;
  #assignment: Assignment;
  #bookmark: Bookmark;
  #openedAt: number | null = null;
  #siteDown = false;
  #hubSeenAt = liveClock();
  /** The candidate has ended a pause in the hub's absence. */
  #resumed = false;

  constructor(assignment: Assignment, attempt: Watched, language: Language, seat: ExamSeat) {
    this.#seat = seat;
    this.#attempt = attempt;
    this.#assignment = assignment;
    const fresh = { attempt: assignment.attempt, language, entered: false, read: null };
    this.#bookmark = loadBookmark(seat.bookmarkFile, assignment.attempt) ?? fresh;
    this.#mark({});
    this.follow(assignment);
  }

  get language(): Language {
    return this.#bookmark.language;
  }

  get view(): ExamView {
    const { attempt, identity, rules } = this.#assignment;
    const { title, site, materials, messages, handRaised, quizPassword } = this.#standing;
    const { link } = this.#seat;
    const times = timesOf(this.#standing, link.hubTime);
    const cover = this.#pause?.kind ?? (this.#attempt.isReturning ? 'recheck' : null);
    const isOpen = times.secondsToStart === 0 && !cover;
    const hasBegun = this.#hasBegun;
    return {
      ...{ attempt, title, identity, materials, paperAllowed: rules.paperAllowed, messages, handRaised, cover },
      ...times,
      monitoring: this.#monitoring,
      hasBegun,
      hubAway: !link.connected,
      canResume: this.#pause !== null && liveClock() - this.#hubSeenAt >= STRANDED_SECONDS,
      canCalibrate: this.#attempt.step === 'seating',
      url: site?.url ?? null,
      canOpen: site !== null && isOpen && (this.#attempt.step === 'ready' || this.#bookmark.entered),
      entered: this.#bookmark.entered,
      openedAt: this.#openedAt,
      siteDown: this.#siteDown,
      // With it they could sit the exam on a device of their own, so it waits until that would be flagged.
      quizPassword: isOpen && hasBegun ? quizPassword : null,
      unread: messages.length - 1 - messages.findIndex(({ id }) => id === this.#bookmark.read),
    };
  }

  /** Call it on each change of the assignment, and every second. */
  follow(assignment: Assignment = this.#assignment): void {
    this.#assignment = assignment;
    if (this.#seat.link.connected) [this.#hubSeenAt, this.#resumed] = [liveClock(), false];
    this.#attempt.setWaiting(!this.#hasBegun);
    this.#attempt.setPaused(this.#pause !== null);
  }

  /** False when the action is out of its place, or not the exam's. */
  act(action: KioskAction): boolean {
    const { link } = this.#seat;
    const assignment = this.#assignment;
    const said = { attempt: assignment.attempt, at: liveClock() };
    switch (action.type) {
      case 'language':
        this.#mark({ language: action.language });
        return true;
      case 'open-exam':
        if (!this.view.canOpen) return false;
        [this.#openedAt, this.#siteDown] = [liveClock(), false];
        this.#enter();
        return true;
      case 'site-seen':
        this.#enter();
        return true;
      case 'site-down':
        this.#siteDown = true;
        return true;
      case 'read':
        this.#mark({ read: action.message });
        return true;
      case 'resume':
        if (!this.view.canResume) return false;
        this.#resumed = true;
        this.follow();
        return true;
      case 'hand': {
        const { raised } = action;
        if (raised === this.#standing.handRaised) return false;
        const exam = { ...this.#standing, handRaised: raised };
        void link.amendAssignment({ ...assignment, exam }, 'raise-hand', { ...said, id: randomUUID(), raised });
        return true;
      }
      case 'withdraw': {
        if (assignment.identity !== 'rechecked') return false;
        const inPerson = { ...assignment, identity: 'in-person', rules: inPersonRules(assignment.rules) } as const;
        void link.amendAssignment(inPerson, 'withdraw-consent', said);
        return true;
      }
      case 'finish':
        // A press that was meant for an earlier candidate's exam must not end this one.
        if (action.attempt !== assignment.attempt) return false;
        void link.amendAssignment(assignment, 'finish-attempt', said);
        return true;
      default:
        return false;
    }
  }

  /** The attempt is over here, as opposed to the agent stopping. */
  forget(): void {
    saveBookmark(this.#seat.bookmarkFile, null);
  }

  get #standing(): ExamStanding {
    return this.#assignment.exam ?? standingOf('');
  }

  get #pause(): ExamStanding['pause'] {
    return this.#resumed ? null : this.#standing.pause;
  }

  get #hasBegun(): boolean {
    return this.#bookmark.entered || this.#seat.link.hubTime >= this.#standing.beginsBy;
  }

  get #monitoring(): ExamView['monitoring'] {
    const { status, isStarting } = this.#attempt;
    if (status.state === 'starting' || status.state === 'camera-fault') return isStarting ? 'starting' : 'off';
    return this.#hasBegun ? 'on' : 'waiting';
  }

  /** The hub is told, so that a move to another seat does not start the wait again. */
  #enter(): void {
    if (this.#bookmark.entered) return;
    this.#mark({ entered: true });
    this.follow();
    void this.#seat.link.submit('begin-exam', { attempt: this.#assignment.attempt, at: liveClock() });
  }

  #mark(changes: Partial<Bookmark>): void {
    this.#bookmark = { ...this.#bookmark, ...changes };
    saveBookmark(this.#seat.bookmarkFile, this.#bookmark);
  }
}
