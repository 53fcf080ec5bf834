import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import type { Verdict } from '../../protocol/feed-messages.ts';
import { baseStyles } from '../components/base-styles.ts';
import { badge } from './badge.ts';
import type { Item } from './queue.ts';
import { giveVerdict } from './requests.ts';
import { addShortcuts } from './shortcuts.ts';
import { verdictLabel } from './words.ts';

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

/** Gives one item its verdict. Dispatches `reviewed` with the changed flags once the hub has stored it. */
export class VerdictBar extends LitElement {
  static override properties = { item: {}, busy: { state: true }, changing: { state: true }, problem: { state: true } };
  static override styles = [
    baseStyles,
    css`
      :host { display: grid; gap: 8px; }
      .choices { display: flex; align-items: center; gap: 8px; }
      .choices button { flex: 1 1 auto; min-height: 40px; padding: 0 10px; white-space: nowrap; }
      .choices button.quiet { flex: none; margin-left: auto; }
      .note { font-size: 12px; }
      [role='alert'] { color: var(--danger); font-size: 13px; }
    `,
  ];

  declare item: Item;
  declare private busy: boolean;
  declare private changing: boolean;
  declare private problem: string;

  constructor() {
    super();
    const actions = conductChoices.map(({ key, verdict }) => [key, () => this.#give(verdict)]);
    addShortcuts(this, Object.fromEntries(actions));
  }

  /** A verdict that stands is changed only on purpose, so a late key press cannot overrule another proctor. */
  get #choices(): Choice[] {
    if (this.item.unreviewed.length === 0 && !this.changing) return [];
    return this.item.lead.priority === 'technical' ? technicalChoices : conductChoices;
  }

  get #covered(): Item['flags'] {
    return this.item.unreviewed.length > 0 ? this.item.unreviewed : this.item.flags;
  }

  async #give(verdict: Verdict): Promise<void> {
    if (this.busy || !this.#choices.some((choice) => choice.verdict === verdict)) return;
    this.busy = true;
    this.problem = '';
    const response = await giveVerdict({
      verdict,
      flags: this.#covered.map(({ id, verdict: seen }) => ({ id, seen })),
    });
    const stored = response?.ok && (await response.json().catch(() => null));
    this.busy = false;
    if (stored) {
      this.changing = false;
      this.dispatchEvent(new CustomEvent('reviewed', { detail: stored, composed: true }));
    } else if (response?.status === 409) this.problem = 'Another proctor reviewed this first. Their verdict stands.';
    else this.problem = 'The centre has not recorded your verdict. Check your connection and give it again.';
  }

  override render(): TemplateResult {
    const count = this.#covered.length;
    const isOpen = this.#choices.length > 0;
    return html`
      ${this.problem ? html`<p role="alert">${this.problem}</p>` : nothing}
      ${isOpen && count > 1 ? html`<p class="note muted">This applies to ${count} repeats.</p>` : nothing}
      <div class="choices">${isOpen ? this.#choices.map((choice) => this.#button(choice)) : this.#standing()}</div>
    `;
  }

  #button({ verdict, label, key }: Choice): TemplateResult {
    return html`<button aria-keyshortcuts=${key} ?disabled=${this.busy} @click=${() => this.#give(verdict)}>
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
