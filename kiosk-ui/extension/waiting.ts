import { html, LitElement, type TemplateResult } from 'lit';
import { kioskStyles } from '../candidate/styles.ts';
import { wordsIn } from '../candidate/words/languages.ts';
import { baseStyles } from '../components/base-styles.ts';
import { icon } from '../components/icons.ts';

/** Shown from the browser's start until the agent answers. Only the agent knows the language, so it has them all. */
class WaitingPage extends LitElement {
  static override styles = [baseStyles, kioskStyles];

  protected override render(): TemplateResult {
    return html`<main class="centred">
      <div class="mark accent">${icon('logo', 36)}</div>
      <h1>Invigil</h1>
      ${Object.entries(wordsIn).map(([language, { waiting }]) => html`<p class="lead" lang=${language}>${waiting.connecting.detail}</p>`)}
    </main>`;
  }
}

customElements.define('waiting-page', WaitingPage);
