import { type Consent, noticeVersion } from '../../protocol/checkin.ts';
import type { KioskAction, KioskView } from '../../protocol/kiosk.ts';
import { liveClock } from '../capture/live.ts';
import type { HubLink } from '../link/hub-link.ts';
import type { OpenSeat } from '../link/orders.ts';
import type { CameraMeter } from '../readiness/camera-meter.ts';
import { CheckIn, type CheckInSeat } from './check-in.ts';
import { stepOf } from './dossier.ts';
import { admitOffline, CodeLock } from './offline-admission.ts';
import { needsId, viewOf } from './views.ts';

type DeskSeat = CheckInSeat & { readonly link: Pick<HubLink, 'amendAssignment' | 'hubTime'> };

/** A box that is open for check-in. It shows the notice, and takes one candidate after another until one is seated. */
export class FrontDesk {
  vacancy: OpenSeat;
  readonly #seat: DeskSeat;
  readonly #onLeave: () => void;
  readonly #lock = new CodeLock();
  #checkIn: CheckIn | undefined;

  /** `onLeave` is called when a check-in ends with nobody seated. */
  constructor(vacancy: OpenSeat, seat: DeskSeat, onLeave: () => void) {
    this.#onLeave = onLeave;
    this.vacancy = vacancy;
    this.#seat = seat;
  }

  /** Undefined while the camera is off. */
  get meter(): CameraMeter | undefined {
    return this.#checkIn?.meter;
  }

  get view(): KioskView {
    const { title, desk, captureDays, rules } = this.vacancy;
    const [atReception, clipsShowEyes] = [desk === 'reception', rules.hiding !== 'avatar'];
    if (!this.#checkIn) return { step: 'notice', title, captureDays, atReception, clipsShowEyes };
    const { dossier, latest } = this.#checkIn;
    return viewOf(dossier, latest, desk === 'seat' ? this.#lock.stateAt(liveClock()) : null);
  }

  /** False when the action is out of its place. */
  act(action: KioskAction): boolean {
    const checkIn = this.#checkIn;
    if (!checkIn) {
      if (action.type === 'consent')
        this.#begin({
          choice: action.choice,
          keepCapture: action.choice === 'agreed' && action.keepCapture,
          noticeVersion,
        });
      else if (action.type === 'have-code' && this.vacancy.desk === 'seat') this.#begin(null);
      return this.#checkIn !== undefined;
    }
    if (action.type === 'start-over') this.#clear();
    else if (action.type === 'admit') return this.#tryCode(checkIn, action);
    else return checkIn.take(action);
    return true;
  }

  /** Call it every second. */
  tick(): void {
    this.#checkIn?.tick();
    if (this.#checkIn && stepOf(this.#checkIn.dossier) === 'over') this.#clear();
  }

  /** Resolves when the camera is free. */
  async end(): Promise<void> {
    const checkIn = this.#checkIn;
    this.#checkIn = undefined;
    await checkIn?.end();
  }

  #begin(consent: Consent | null): void {
    this.#checkIn = new CheckIn(consent, this.#seat);
    this.#checkIn.tick();
  }

  #clear(): void {
    const checkIn = this.#checkIn;
    // A seat code that has been handed out stays good.
    if (checkIn && !['seat-code', 'over'].includes(stepOf(checkIn.dossier))) {
      void this.#seat.link.ask('abandon-check-in', { checkIn: checkIn.id });
    }
    void this.end();
    this.#onLeave();
    this.#seat.changed();
  }

  #tryCode(checkIn: CheckIn, { code, studentId }: Extract<KioskAction, { type: 'admit' }>): boolean {
    const { view, vacancy } = this;
    if (view.step !== 'invigilator' || !view.admission || (needsId(checkIn.dossier) && !studentId)) return false;
    if (view.admission.entry === 'locked' || view.admission.entry === 'asking') return false;
    void this.#lock.opens(code, vacancy.offlineCode, liveClock()).then(async (fits) => {
      const proof = { code, studentId, wrongCodes: this.#lock.wrongCodes };
      if (fits && checkIn === this.#checkIn) await admitOffline(this.#seat.link, vacancy, checkIn, proof);
      this.#seat.changed();
    });
    this.#seat.changed();
    return true;
  }
}
