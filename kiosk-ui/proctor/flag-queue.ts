import { css, html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { baseStyles } from '../components/base-styles.ts';
import { placeholder, placeholderStyles } from '../components/placeholder.ts';
import { badge } from './badge.ts';
import type { Item } from './queue.ts';
import { SteadyList } from './steady-list.ts';
import {
  durationOf,
  type Hold,
  holdLabels,
  kindTitles,
  nameOf,
  priorityLabels,
  timeOf,
  verdictLabel,
} from './words.ts';

/** Older verdicts are listed on request, so that a long sitting does not slow the page. */
const reviewedAtOnce = 30;

export class FlagQueue extends LitElement {
  static override properties = { open: {}, reviewed: {}, selected: {}, live: {}, holds: {}, listed: { state: true } };
  static override styles = [
    baseStyles,
    placeholderStyles,
    css`
      :host { display: flex; flex-direction: column; min-height: 0; }
      .lists { flex: 1; overflow-y: auto; overflow-anchor: none; padding: 0 12px 12px; }
      h2 { display: flex; align-items: center; gap: 8px; height: 52px; padding: 0 4px; font-size: 14px; }
      ul { display: grid; gap: 8px; }
      .placeholder { height: 220px; }
      li button {
        display: grid; grid-template-columns: minmax(0, 1fr); gap: 2px; width: 100%; padding: 9px 12px 10px;
        border-left: 3px solid var(--tone); font-weight: 400; text-align: left; scroll-margin: 12px;
      }
      li button.done { border-left-color: var(--line); background: none; }
      li button[aria-current='true'] { outline: 2px solid var(--text); outline-offset: -1px; }
      .row { display: flex; align-items: center; gap: 6px; }
      .row > :last-child { margin-left: auto; }
      strong { font-weight: 600; }
      .small { font-size: 12px; font-variant-numeric: tabular-nums; }
      /* One line, so that all entries are of one height and one that keeps its turn keeps its place. */
      .reason { overflow: hidden; height: 22px; font-size: 13px; line-height: 22px; text-overflow: ellipsis; white-space: nowrap; }
      .row { white-space: nowrap; }
      .more { width: 100%; margin-top: 8px; }
    `,
  ];

  declare open: Item[];
  declare reviewed: Item[];
  /** The group under review. */
  declare selected: string | undefined;
  declare live: boolean;
  /** By group. */
  declare holds: ReadonlyMap<string, Hold>;
  declare private listed: number;
  readonly #steady = new SteadyList(this);

  constructor() {
    super();
    this.listed = reviewedAtOnce;
  }

  override updated(changed: PropertyValues): void {
    if (!changed.has('selected')) return;
    this.renderRoot.querySelector('[aria-current="true"]')?.scrollIntoView({ block: 'nearest' });
  }

  override render(): TemplateResult {
    const empty = this.live
      ? placeholder('check', 'Nothing to review', 'Flags appear here as they are raised.')
      : placeholder('clock', 'Not connected', 'Flags wait at the centre until the connection is back.');
    const open = this.#steady.arrange(this.open, ({ group }) => group);
    const reviewed = this.reviewed.filter(({ group }, index) => index < this.listed || group === this.selected);
    const more = html`<button class="quiet more" @click=${() => (this.listed += reviewedAtOnce)}>Show older</button>`;
    return html`
      <div class="lists">
        <h2>To review <span class="badge ${this.open.length > 0 ? 'accent' : ''}" aria-live="polite">${this.open.length}</span></h2>
        ${this.open.length > 0 ? this.#list('To review', open) : empty}
        ${
          this.reviewed.length > 0
            ? html`<h2>Reviewed <span class="badge">${this.reviewed.length}</span></h2>
                ${this.#list('Reviewed', reviewed)}${reviewed.length < this.reviewed.length ? more : nothing}`
            : nothing
        }
      </div>
      <slot></slot>
    `;
  }

  #list(label: string, items: Item[]): TemplateResult {
    return html`<ul aria-label=${label}>${repeat(
      items,
      ({ group }) => group,
      (item) => this.#entry(item),
    )}</ul>`;
  }

  #entry({ group, flags, lead }: Item): TemplateResult {
    const priority = priorityLabels[lead.priority];
    const verdict = verdictLabel(lead);
    const hold = verdict ? undefined : this.holds.get(group);
    const choose = (): boolean => this.dispatchEvent(new CustomEvent('choose', { detail: group }));
    return html`<li data-key=${group}>
      <button class=${verdict || hold ? 'done' : priority.tone} aria-current=${group === this.selected} @click=${choose}>
        <span class="row">
          <strong>${kindTitles[lead.kind]}</strong>
          ${flags.length > 1 ? badge({ text: `${flags.length} times`, tone: 'neutral' }) : nothing}
          ${badge(verdict ?? priority)}
        </span>
        <span class="reason muted">${hold ? badge(holdLabels[hold], hold === 'taken' ? 'lock' : 'clock') : lead.reason}</span>
        <span class="row small">
          <span>${nameOf(lead.pseudonym)}</span> <span class="muted">${timeOf(lead.start)} · ${durationOf(lead)}</span>
        </span>
      </button>
    </li>`;
  }
}

customElements.define('flag-queue', FlagQueue);
