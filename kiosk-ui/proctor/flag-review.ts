import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import type { FeedFlag, Presence } from '../../protocol/feed-messages.ts';
import { baseStyles } from '../components/base-styles.ts';
import { icon } from '../components/icons.ts';
import { badge } from './badge.ts';
import './clip-player.ts';
import type { Clip } from './clip-shelf.ts';
import type { Item } from './queue.ts';
import { thresholdsInWords } from './threshold-words.ts';
import './verdict-bar.ts';
import {
  durationOf,
  gradeLabels,
  type Hold,
  kindTitles,
  nameOf,
  priorityLabels,
  stateLabels,
  timeOf,
  verdictLabel,
} from './words.ts';

/** One item's evidence and its verdict. Dispatches `dismiss` to be closed, and `message` with the pseudonym. */
export class FlagReview extends LitElement {
  static override properties = {
    item: {},
    permitted: {},
    presence: {},
    live: {},
    hold: {},
    clipOf: {},
    shown: { state: true },
  };
  static override styles = [
    baseStyles,
    css`
      :host { display: flex; flex-direction: column; min-height: 0; }
      header { display: flex; flex: none; align-items: center; gap: 8px; height: 52px; padding: 0 8px 0 16px; }
      h2 { font-size: 16px; white-space: nowrap; }
      header .muted { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
      header button { padding: 0 9px; }
      header .tell { margin-left: auto; }
      .evidence:focus-visible { outline-offset: -2px; }
      .evidence { display: grid; grid-template-columns: minmax(0, 1fr); flex: 1; align-content: start; gap: 12px; overflow-y: auto; padding: 0 16px 16px; }
      .reason { font-size: 15px; font-weight: 500; }
      .notice {
        padding: 8px 12px; border-radius: 8px; font-size: 13px;
        background: color-mix(in srgb, var(--tone) 13%, transparent); color: var(--tone);
      }
      .repeats { display: flex; flex-wrap: wrap; gap: 6px; }
      .repeats button { min-height: 28px; padding: 0 9px; gap: 4px; font-size: 12px; }
      .repeats [aria-pressed='true'] { border-color: var(--accent); color: var(--accent); }
      dl { display: grid; grid-template-columns: 92px minmax(0, 1fr); gap: 4px 8px; font-size: 13px; }
      dt { color: var(--muted); }
      dd { overflow-wrap: anywhere; }
      verdict-bar { padding: 12px 16px; border-top: 1px solid var(--line); }
    `,
  ];

  declare item: Item;
  /** The sitting's permitted materials, in words. */
  declare permitted: string | undefined;
  /** How the seat stands at present, if that is known. */
  declare presence: Presence | undefined;
  declare live: boolean;
  declare hold: Hold | undefined;
  declare clipOf: (flag: FeedFlag) => Clip | undefined;
  /** The repeat on show. It stays when others arrive, so that a clip is never swapped under the proctor. */
  declare private shown: string | undefined;

  override willUpdate(): void {
    this.shown ??= (this.item.unreviewed[0] ?? this.item.lead).id;
  }

  override render(): TemplateResult {
    const flag = this.item.flags.find(({ id }) => id === this.shown) ?? this.item.lead;
    const priority = priorityLabels[flag.priority];
    const tell = (): boolean => this.dispatchEvent(new CustomEvent('message', { detail: flag.pseudonym }));
    return html`
      <header>
        <h2>${kindTitles[flag.kind]}</h2>${badge(priority)}<span class="muted">${nameOf(flag.pseudonym)}</span>
        <button class="quiet tell" title="Message the invigilator" aria-keyshortcuts="m" @click=${tell}>
          Message<kbd aria-hidden="true">M</kbd>
        </button>
        <button class="quiet" aria-label="Close" @click=${() => this.dispatchEvent(new Event('dismiss'))}>
          ${icon('cross')}
        </button>
      </header>
      <div class="evidence" role="group" aria-label="Evidence" tabindex="0">
        <p class="reason">${flag.reason}</p>
        <clip-player class=${priority.tone} .flag=${flag} .clip=${this.clipOf(flag)} .live=${this.live}></clip-player>
        ${
          flag.priority === 'technical'
            ? html`<p class="notice technical">A technical fault, not misconduct. It says nothing about the candidate.</p>`
            : nothing
        }
        ${this.item.flags.length > 1 ? this.#repeats(flag) : nothing}
        ${this.#facts(flag)}
      </div>
      <verdict-bar tabindex="-1" .item=${this.item} .hold=${this.hold} .live=${this.live}></verdict-bar>
    `;
  }

  #repeats(shown: FeedFlag): TemplateResult {
    return html`<div class="repeats" role="group" aria-label="Repeats">
      ${this.item.flags.map(
        (flag) => html`<button aria-pressed=${flag === shown} title=${verdictLabel(flag)?.text ?? 'To review'}
          @click=${() => (this.shown = flag.id)}>${flag.verdict ? icon('check', 12) : nothing}${timeOf(flag.start)}</button>`,
      )}
    </div>`;
  }

  #facts(flag: FeedFlag): TemplateResult {
    const { presence } = this;
    const grade = presence?.calibration ? ` · ${gradeLabels[presence.calibration].text}` : '';
    const facts: [string, string[]][] = [
      ['Permitted', this.permitted ? [this.permitted] : []],
      ['Time', [`${timeOf(flag.start)} · ${durationOf(flag)}`]],
      ['Seat now', presence ? [stateLabels[presence.state].text + grade] : []],
      ['Thresholds', thresholdsInWords(flag.thresholds)],
      ['Models', Object.values(flag.models)],
    ];
    return html`<dl>
      ${facts
        .filter(([, lines]) => lines.length > 0)
        .map(([term, lines]) => html`<dt>${term}</dt><dd>${lines.map((line) => html`<div>${line}</div>`)}</dd>`)}
    </dl>`;
  }
}

customElements.define('flag-review', FlagReview);
