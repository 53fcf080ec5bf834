import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { coverScreen } from '../candidate/cover.ts';
import '../candidate/exam-bar.ts';
import type { BrowserControls, ExamBar } from '../candidate/exam-bar.ts';
import type { Send } from '../candidate/parts.ts';
import { kioskStyles } from '../candidate/styles.ts';
import { wordsIn } from '../candidate/words/languages.ts';
import { baseStyles } from '../components/base-styles.ts';
import { type FromBar, keepPort, type ToBar } from './ports.ts';

const frameStyles = css`
  :host { position: fixed; inset: 0; min-height: 0; }
  .frame { display: flex; flex: 1; flex-direction: column; }
  .bottom { flex-direction: column-reverse; }
  .covered { background: var(--page); overflow-y: auto; }
`;

/** What the frame over the exam's site shows: the bar, and in a pause the cover. */
class BarPage extends LitElement {
  static override styles = [baseStyles, kioskStyles, frameStyles];

  #told: ToBar | undefined;
  #cover: string | null | undefined;
  readonly #post = keepPort<ToBar, FromBar>('bar', location.hash.slice(1), (told) => {
    this.#told = told;
    this.requestUpdate();
  });
  readonly #send: Send = (action) => this.#post({ type: 'act', action });
  readonly #browser: BrowserControls = {
    moveBar: () => this.#post({ type: 'move' }),
    showKiosk: () => this.#post({ type: 'show-kiosk' }),
  };

  protected override render(): TemplateResult | typeof nothing {
    if (!this.#told) return nothing;
    const { exam, language, edge } = this.#told;
    const stage = { words: wordsIn[language], send: this.#send };
    return html`<div class="frame ${edge} ${exam?.cover ? 'covered' : ''}">
      <exam-bar .exam=${exam} .language=${language} .send=${this.#send} .browser=${this.#browser} @panel=${this.#tellShape}></exam-bar>
      ${exam?.cover ? coverScreen(exam.cover, exam, stage) : nothing}
    </div>`;
  }

  protected override updated(): void {
    const { language = 'en', exam } = this.#told ?? {};
    document.documentElement.lang = language;
    if (exam?.cover !== this.#cover) this.renderRoot.querySelector('h1')?.focus();
    this.#cover = exam?.cover;
    void this.#tellShape();
  }

  readonly #tellShape = async (): Promise<void> => {
    const bar = this.renderRoot.querySelector<ExamBar>('exam-bar');
    if (!bar) return;
    await bar.updateComplete;
    this.#post({ type: 'shape', height: bar.offsetHeight, fills: Boolean(bar.panel) });
  };
}

document.body.style.background = 'none';
customElements.define('bar-page', BarPage);
