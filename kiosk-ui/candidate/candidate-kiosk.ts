import { html, LitElement, type TemplateResult } from 'lit';
import { baseStyles } from '../components/base-styles.ts';
import './calibration-dots.ts';
import {
  cardScreen,
  challengeScreen,
  codeScreen,
  faceScreen,
  invigilatorScreen,
  seatCodeScreen,
} from './check-in-screens.ts';
import { noticeScreen } from './notice.ts';
import type { Send } from './parts.ts';
import { readyScreen, resultScreen, seatingScreen, waitingScreen } from './screens.ts';
import { SeatConnection } from './seat-connection.ts';
import { checkInStyles, kioskStyles } from './styles.ts';
import { waitingWording } from './wording.ts';

const stages = [
  { name: 'Consent', steps: ['notice'] },
  { name: 'Check-in', steps: ['code', 'card', 'face', 'checking', 'invigilator', 'seat-code'] },
  { name: 'Seating', steps: ['seating'] },
  { name: 'Calibration', steps: ['dots', 'scoring', 'result'] },
  { name: 'Ready', steps: ['ready'] },
];

/** The candidate's page. The seat holds the flow and this only shows it, so a reload loses nothing. */
export class CandidateKiosk extends LitElement {
  static override styles = [baseStyles, kioskStyles, checkInStyles];

  readonly #seat = new SeatConnection(this);
  #fullScreenRefused = false;
  /** Whether this page, and not another tab or an earlier load, started the dots. */
  #showsDots = false;
  #lastStep = '';

  override connectedCallback(): void {
    super.connectedCallback();
    document.addEventListener('fullscreenchange', this.#interruptUnlessFullScreen);
  }

  override disconnectedCallback(): void {
    document.removeEventListener('fullscreenchange', this.#interruptUnlessFullScreen);
    super.disconnectedCallback();
  }

  protected override render(): TemplateResult {
    const { view } = this.#seat;
    if (view.step === 'dots' && this.#showsDots) {
      const shown = ({ detail }: CustomEvent<number>): unknown => this.#seat.send({ type: 'dot-shown', index: detail });
      return html`<calibration-dots .dot=${view.dot} @dot-shown=${shown}></calibration-dots>`;
    }
    if (view.step === 'challenge') return challengeScreen(view);
    return html`<header>
        <strong>Invigil</strong>
        <ol aria-label="Steps">
          ${stages.map(({ name, steps }) => html`<li aria-current=${steps.includes(view.step) ? 'step' : 'false'}>${name}</li>`)}
        </ol>
      </header>
      ${this.#screen(view)}`;
  }

  protected override updated(): void {
    const { step } = this.#seat.view;
    if (step === this.#lastStep) return;
    if (this.#lastStep === 'dots') this.#leaveFullScreen();
    this.#lastStep = step;
    // A screen reader starts at the new heading, and the next Tab reaches the step's first button. A scanner needs the field.
    this.renderRoot.querySelector<HTMLElement>(step === 'card' || step === 'code' ? 'input' : 'h1')?.focus();
  }

  #screen(view: Exclude<SeatConnection['view'], { step: 'challenge' }>): TemplateResult {
    const send: Send = (action) => this.#seat.send(action);
    switch (view.step) {
      case 'notice':
        return noticeScreen(view, send);
      case 'code':
        return codeScreen(view, send);
      case 'card':
        return cardScreen(view, send);
      case 'face':
        return faceScreen(view, send);
      case 'invigilator':
        return invigilatorScreen(view, send);
      case 'seat-code':
        return seatCodeScreen(view, send);
      case 'seating':
        return seatingScreen(view, send, () => this.#start(), this.#fullScreenRefused);
      case 'result':
        return resultScreen(view, () => send({ type: 'continue' }));
      case 'ready':
        return readyScreen(view, send);
      default:
        return waitingScreen(waitingWording[view.step]);
    }
  }

  async #start(): Promise<void> {
    if (this.#showsDots) return;
    this.#showsDots = true;
    this.#fullScreenRefused = await document.documentElement.requestFullscreen({ navigationUI: 'hide' }).then(
      () => false,
      () => true,
    );
    if (this.#fullScreenRefused || !(await this.#seat.send({ type: 'start' }))) this.#leaveFullScreen();
    this.requestUpdate();
  }

  #leaveFullScreen(): void {
    this.#showsDots = false;
    if (document.fullscreenElement) void document.exitFullscreen();
  }

  /** In a window the dots would not be where the seat takes them to be. */
  readonly #interruptUnlessFullScreen = (): void => {
    if (!this.#showsDots || document.fullscreenElement) return;
    this.#showsDots = false;
    void this.#seat.send({ type: 'interrupt' });
    this.requestUpdate();
  };
}

customElements.define('candidate-kiosk', CandidateKiosk);
