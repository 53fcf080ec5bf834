import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { maxFlagsPerVerdict, type Verdict, type VerdictRequest } from '../../protocol/feed-messages.ts';
import { baseStyles } from '../components/base-styles.ts';
import { badge } from './badge.ts';
import type { Item } from './queue.ts';
import { addShortcuts } from './shortcuts.ts';
import { type Hold, verdictLabel } from './words.ts';

interface Choice {
  verdict: Verdict;
  label: string;
  key: string;
}

/** None is styled as the default, which would nudge the proctor. */
const conductChoices: Choice[] = [
  { verdict: 'confirmed', label: 'Confirm', key: 'c' },
  { verdict: 'dismissed', label: 'Dismiss', key: 'd' },
  { verdict: 'cannot-tell', label: 'Cannot tell', key: 'u' },
];
const technicalChoices: Choice[] = [{ verdict: 'dismissed', label: 'Acknowledge', key: 'd' }];

/** Gives one item its verdict. Dispatches `verdict` with the request, and `take-over` to end another's claim. */
export class VerdictBar extends LitElement {
  static override properties = { item: {}, hold: {}, live: {}, changing: { state: true } };
  static override styles = [
    baseStyles,
    css`
      :host { display: grid; gap: 8px; }
      .choices { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; }
      .choices button { flex: 1 1 auto; min-height: 40px; padding: 0 10px; white-space: nowrap; }
      .choices button.quiet { flex: none; margin-left: auto; }
      :host(:focus) { outline: none; }
      .note { font-size: 12px; }
      .hold { min-height: 40px; font-size: 13px; }
    `,
  ];

  declare item: Item;
  declare hold: Hold | undefined;
  declare live: boolean;
  declare private changing: boolean;

  constructor() {
    super();
    const actions = conductChoices.map(({ key, verdict }) => [key, () => this.#give(verdict)]);
    addShortcuts(this, Object.fromEntries(actions));
  }

  /** A verdict that stands is changed only on purpose, so a late key press cannot overrule another proctor. */
  get #choices(): Choice[] {
    if (this.hold || (this.item.unreviewed.length === 0 && !this.changing)) return [];
    return this.item.lead.priority === 'technical' ? technicalChoices : conductChoices;
  }

  get #covered(): Item['flags'] {
    return this.item.unreviewed.length > 0 ? this.item.unreviewed : this.item.flags;
  }

  #give(verdict: Verdict): void {
    if (!this.#choices.some((choice) => choice.verdict === verdict)) return;
    const flags = this.#covered.slice(0, maxFlagsPerVerdict).map(({ id, verdict: seen }) => ({ id, seen }));
    this.changing = false;
    // The buttons are about to go, and the keyboard's place must not go with them.
    if (this.matches(':focus-within')) this.focus();
    this.dispatchEvent(new CustomEvent<VerdictRequest>('verdict', { detail: { verdict, flags }, composed: true }));
  }

  override render(): TemplateResult {
    if (this.hold) return this.#held(this.hold);
    const count = this.#covered.length;
    const isOpen = this.#choices.length > 0;
    return html`
      ${isOpen && count > 1 ? html`<p class="note muted">This applies to ${count} repeats.</p>` : nothing}
      <div class="choices">${isOpen ? this.#choices.map((choice) => this.#button(choice)) : this.#standing()}</div>
    `;
  }

  #held(hold: Hold): TemplateResult {
    if (hold === 'unsent') {
      const waiting = 'Your verdict is kept in this browser, and is sent when the connection is back.';
      return html`<p class="choices hold" role="status">${this.live ? 'Sending your verdict…' : waiting}</p>`;
    }
    const takeOver = (): boolean => this.dispatchEvent(new Event('take-over', { composed: true }));
    return html`<div class="choices hold">
      <p role="status">Another proctor is reviewing this.</p>
      <button class="quiet" @click=${takeOver}>Take over</button>
    </div>`;
  }

  #button({ verdict, label, key }: Choice): TemplateResult {
    return html`<button aria-keyshortcuts=${key} @click=${() => this.#give(verdict)}>
      ${label}<kbd aria-hidden="true">${key.toUpperCase()}</kbd>
    </button>`;
  }

  #standing(): TemplateResult {
    const labels = new Map(this.item.flags.flatMap((flag) => verdictLabel(flag) ?? []).map((one) => [one.text, one]));
    const change = html`<button class="quiet" @click=${() => (this.changing = true)}>Change verdict</button>`;
    return html`
      <p role="status" aria-label="Verdict">Verdict: ${[...labels.values()].map((label) => html`${badge(label)} `)}</p>
      ${this.item.lead.priority === 'technical' ? nothing : change}
    `;
  }
}

customElements.define('verdict-bar', VerdictBar);
