import { html, LitElement, nothing, type TemplateResult } from 'lit';
import { baseStyles } from '../components/base-styles.ts';
import { icon } from '../components/icons.ts';
import './exam-bar.ts';
import './calibration-dots.ts';
import {
  cardScreen,
  challengeScreen,
  codeScreen,
  faceScreen,
  invigilatorScreen,
  seatCodeScreen,
} from './check-in-screens.ts';
import { coverScreen } from './cover.ts';
import { noticeScreen } from './notice.ts';
import { languageSwitch, type Send, type Stage } from './parts.ts';
import { farewellScreen, readyScreen, resultScreen, seatingScreen, waitingScreen } from './screens.ts';
import { SeatConnection } from './seat-connection.ts';
import { checkInStyles, kioskStyles } from './styles.ts';
import type { Words } from './words/en.ts';
import { wordsIn } from './words/languages.ts';

const stages: { name: keyof Words['stages']; steps: string[] }[] = [
  { name: 'consent', steps: ['notice'] },
  { name: 'checkIn', steps: ['code', 'card', 'face', 'checking', 'invigilator', 'seat-code'] },
  { name: 'seating', steps: ['seating'] },
  { name: 'calibration', steps: ['dots', 'scoring', 'result'] },
  { name: 'exam', steps: ['ready'] },
];

/** The candidate's page. The seat holds the flow and this only shows it, so a reload loses nothing. */
export class CandidateKiosk extends LitElement {
  static override styles = [baseStyles, kioskStyles, checkInStyles];

  readonly #seat = new SeatConnection(this);
  #fullScreenRefused = false;
  /** Whether this page, and not another tab or an earlier load, started the dots. */
  #showsDots = false;
  #lastScreen = '';
  readonly #send: Send = (action) => this.#seat.send(action);

  override connectedCallback(): void {
    super.connectedCallback();
    document.addEventListener('fullscreenchange', this.#interruptUnlessFullScreen);
  }

  override disconnectedCallback(): void {
    document.removeEventListener('fullscreenchange', this.#interruptUnlessFullScreen);
    super.disconnectedCallback();
  }

  protected override render(): TemplateResult {
    const { view, language } = this.#seat;
    const words = wordsIn[language];
    const stage = { words, send: this.#send };
    if (view.step === 'dots' && this.#showsDots) {
      const shown = ({ detail }: CustomEvent<number>): unknown => this.#send({ type: 'dot-shown', index: detail });
      const label = words.seating.dot(view.dot.index + 1, view.dot.count);
      return html`<calibration-dots .dot=${view.dot} .label=${label} @dot-shown=${shown}></calibration-dots>`;
    }
    if (view.step === 'challenge') return challengeScreen(view, stage);
    const exam = 'exam' in view ? view.exam : null;
    const current = stages.find(({ steps }) => steps.includes(view.step));
    return html`${exam ? html`<exam-bar .exam=${exam} .language=${language} .send=${this.#send}></exam-bar>` : nothing}
      <header class=${exam ? 'under-bar' : ''}>
        <strong>${exam ? nothing : html`${icon('logo', 22)}Invigil`}</strong>
        <ol aria-label=${words.steps} ?hidden=${!current}>
          ${stages.map(({ name }) => html`<li aria-current=${name === current?.name ? 'step' : 'false'}>${words.stages[name]}</li>`)}
        </ol>
        <div>${'language' in view ? languageSwitch(language, this.#send) : nothing}</div>
      </header>
      ${exam?.cover ? coverScreen(exam.cover, exam, stage) : this.#screen(view, stage)}`;
  }

  protected override updated(): void {
    const { view, language } = this.#seat;
    document.documentElement.lang = language;
    document.title = wordsIn[language].pageTitle;
    const screen = ('exam' in view && view.exam?.cover) || view.step;
    if (screen === this.#lastScreen) return;
    if (this.#lastScreen === 'dots') this.#leaveFullScreen();
    this.#lastScreen = screen;
    // A screen reader starts at the new heading, and the next Tab reaches the step's first button. A scanner needs the field.
    this.renderRoot.querySelector<HTMLElement>(screen === 'card' || screen === 'code' ? 'input' : 'h1')?.focus();
  }

  #screen(view: Exclude<SeatConnection['view'], { step: 'challenge' }>, stage: Stage): TemplateResult {
    switch (view.step) {
      case 'notice':
        return noticeScreen(view, stage);
      case 'code':
        return codeScreen(view, stage);
      case 'card':
        return cardScreen(view, stage);
      case 'face':
        return faceScreen(view, stage);
      case 'invigilator':
        return invigilatorScreen(view, stage);
      case 'seat-code':
        return seatCodeScreen(view, stage);
      case 'seating':
        return seatingScreen(view, stage, { start: () => this.#start(), fullScreenRefused: this.#fullScreenRefused });
      case 'result':
        return resultScreen(view, stage);
      case 'ready':
        return readyScreen(view, stage);
      case 'farewell':
        return farewellScreen(view, stage);
      default:
        return waitingScreen(stage.words.waiting[view.step], view.step === 'lost' || view.step === 'refused');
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
