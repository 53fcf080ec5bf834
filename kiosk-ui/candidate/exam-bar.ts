import { html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import type { ExamView, Language } from '../../protocol/kiosk.ts';
import { baseStyles } from '../components/base-styles.ts';
import { icon } from '../components/icons.ts';
import { type Panel, type PanelStage, panelOf, textOf } from './bar-panels.ts';
import { barStyles } from './bar-styles.ts';
import { button, type Send } from './parts.ts';
import type { Words } from './words/en.ts';
import { wordsIn } from './words/languages.ts';

const LAST_SECONDS = 5 * 60;
const STATE_TONES = { starting: 'neutral', waiting: 'accent', on: 'good', paused: 'accent', off: 'danger' };

/** What only the extension can do. */
export interface BrowserControls {
  moveBar(): void;
  showKiosk(): void;
}

function clockFace(seconds: number): string {
  const two = (count: number): string => String(count).padStart(2, '0');
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return `${hours > 0 ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

function timer({ secondsToStart, secondsLeft }: ExamView, { bar }: Words): TemplateResult | typeof nothing {
  if (secondsToStart === 0 && secondsLeft === null) return nothing;
  const left = secondsLeft ? bar.left(clockFace(secondsLeft)) : bar.timeUp;
  const tone = secondsToStart === 0 && (secondsLeft ?? 0) <= LAST_SECONDS ? 'warning' : '';
  return html`<span class="timer ${tone}" role="timer" title=${bar.ownTimer}>
    ${icon('clock')}${secondsToStart > 0 ? bar.startsIn(clockFace(secondsToStart)) : left}
  </span>`;
}

/** The slim bar, at the top of the kiosk and of the exam's own site. It fires `panel` as one opens or closes. */
export class ExamBar extends LitElement {
  static override styles = [baseStyles, barStyles];
  static override properties = {
    exam: { attribute: false },
    language: { attribute: false },
    panel: { state: true },
    showsPassword: { state: true },
  };

  /** Null while the seat does not answer. */
  declare exam: ExamView | null;
  declare language: Language;
  declare send: Send;
  declare browser: BrowserControls | undefined;
  declare panel: Panel | null;
  declare showsPassword: boolean;

  protected override willUpdate(): void {
    if (!this.exam) this.panel = null;
    if (!this.exam?.quizPassword) this.showsPassword = false;
  }

  protected override render(): TemplateResult {
    const { exam, language, send, panel } = this;
    const words = wordsIn[language];
    const { bar } = words;
    const state = exam?.cover === 'break' || exam?.cover === 'room' ? 'paused' : (exam?.monitoring ?? 'off');
    const stage: PanelStage = { words, language, send, show: this.#show, moveBar: this.browser?.moveBar };
    return html`<section aria-label=${bar.name}>
        <span class="logo">${icon('logo', 22)}</span>
        <span class="badge ${STATE_TONES[state]}" role="status">${bar.states[state]}</span>
        ${exam ? html`${timer(exam, words)}${this.#news(exam, words)}${this.#buttons(exam, words)}` : nothing}
      </section>
      <dialog aria-labelledby="panel-title" @close=${() => this.#show(null)}>
        ${exam && panel ? keyed(panel, panelOf(panel, exam, stage)) : nothing}
      </dialog>`;
  }

  protected override updated(changed: PropertyValues): void {
    const last = this.exam?.unread ? this.exam.messages.at(-1) : undefined;
    if (last && this.panel === 'messages') this.send({ type: 'read', message: last.id });
    if (!changed.has('panel')) return;
    const dialog = this.renderRoot.querySelector('dialog');
    if (!this.panel) dialog?.close();
    else if (dialog?.open) dialog.querySelector('button')?.focus();
    else dialog?.showModal();
    this.dispatchEvent(new Event('panel'));
  }

  /** A new message never takes the focus from the exam. */
  #news({ unread, messages, hubAway }: ExamView, words: Words): TemplateResult {
    const latest = unread > 0 && messages.at(-1);
    const text = latest ? textOf(latest, words) : hubAway ? words.bar.hubAway : '';
    return html`<span class="news ${unread > 0 ? 'unread' : 'muted'}" role="status">${text}</span>`;
  }

  #buttons(exam: ExamView, { bar }: Words): TemplateResult {
    const { handRaised, quizPassword, unread } = exam;
    const togglePassword = (): void => {
      this.showsPassword = !this.showsPassword;
    };
    return html`<div class="buttons">
      ${exam.canCalibrate && !exam.cover && this.browser ? button(bar.calibrate, this.browser.showKiosk, 'primary') : nothing}
      ${
        quizPassword
          ? html`<button class="quiet" aria-expanded=${this.showsPassword} @click=${togglePassword}>${icon('lock')}${bar.password}</button>
            ${this.showsPassword ? html`<code translate="no" role="status">${quizPassword}</code>` : nothing}`
          : nothing
      }
      <button class="quiet" aria-haspopup="dialog" @click=${() => this.#show('messages')}>
        ${bar.messages} ${unread > 0 ? html`<span class="count">${unread}</span>` : nothing}
      </button>
      <button class="quiet" aria-haspopup="dialog" @click=${() => this.#show('more')}>${bar.more}</button>
      ${button(handRaised ? bar.lowerHand : bar.raiseHand, () => this.send({ type: 'hand', raised: !handRaised }), handRaised ? 'raised' : '')}
      <button aria-haspopup="dialog" @click=${() => this.#show('finish')}>${bar.finish}</button>
    </div>`;
  }

  readonly #show = (panel: Panel | null): void => {
    this.panel = panel;
  };
}

customElements.define('exam-bar', ExamBar);
