import { css, html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import type { WallCandidate } from '../../protocol/feed-messages.ts';
import { baseStyles } from '../components/base-styles.ts';
import { icon } from '../components/icons.ts';
import { placeholder, placeholderStyles } from '../components/placeholder.ts';
import { badge } from './badge.ts';
import type { LiveFeed } from './live-feed.ts';
import './live-picture.ts';
import type { Item } from './queue.ts';
import { causes, gradeLabels, kindTitles, nameOf, priorityLabels, stateLabels } from './words.ts';

/** Up to this many candidates get tiles at the frames' full size. */
const smallRoom = 6;

/** Dispatches `choose` with a group to review, and `flag-by-hand` with a pseudonym. */
export class SeatWall extends LitElement {
  static override properties = { candidates: {}, connection: {}, open: {}, selected: {}, clipsOnly: {} };
  static override styles = [
    baseStyles,
    placeholderStyles,
    css`
      :host { display: block; }
      ul { display: grid; grid-template-columns: repeat(auto-fill, minmax(max(200px, 15%), 1fr)); gap: 14px; }
      ul.small { grid-template-columns: repeat(auto-fill, minmax(max(230px, 30%), 1fr)); }
      li { overflow: hidden; border: 1px solid var(--line); border-radius: var(--radius); background: var(--surface); }
      li.flagged { border-color: var(--tone); box-shadow: 0 0 0 1px var(--tone); }
      li.selected { outline: 2px solid var(--text); outline-offset: 2px; scroll-margin: 8px; }
      .view { position: relative; aspect-ratio: 4 / 3; background: var(--page); }
      .view > .placeholder, live-picture { position: absolute; inset: 0; }
      .view > .technical {
        background: repeating-linear-gradient(135deg, #171729 0 10px, #1c1c33 10px 20px);
      }
      .view button {
        position: absolute; top: 8px; left: 8px; min-height: 26px; padding: 0 9px; gap: 5px; border: 0;
        background: var(--tone); color: var(--on-colour); font-size: 12px; font-weight: 600;
      }
      .view button.past { background: var(--page); color: var(--tone); }
      .caption { display: grid; grid-template-columns: minmax(0, 1fr) auto; align-items: center; gap: 2px; padding: 6px 12px 9px; }
      .caption button { min-height: 26px; margin-right: -7px; padding: 0 7px; gap: 4px; font-size: 12px; }
      .caption button:hover:enabled { color: var(--text); background: var(--raised); }
      h3 { overflow: hidden; font-size: 14px; text-overflow: ellipsis; white-space: nowrap; }
      .facts {
        grid-column: 1 / -1; display: flex; align-items: center; justify-content: space-between; min-height: 22px;
        color: var(--muted); font-size: 12px; white-space: nowrap;
      }
      .facts .badge { margin-right: -6px; background: var(--tone); color: var(--on-colour); font-weight: 600; padding: 0 7px; }
      .state::before {
        content: ''; display: inline-block; width: 7px; height: 7px; margin-right: 5px;
        border-radius: 50%; background: var(--tone);
      }
    `,
  ];

  declare candidates: WallCandidate[];
  declare connection: LiveFeed['connection'];
  declare frames: EventTarget;
  declare clipsOnly: boolean | undefined;
  /** The items to review, most urgent first. */
  declare open: Item[];
  /** The pseudonym under review. */
  declare selected: string | undefined;

  override updated(changed: PropertyValues): void {
    if (changed.has('selected')) this.renderRoot.querySelector('.selected')?.scrollIntoView({ block: 'nearest' });
  }

  override render(): TemplateResult {
    if (this.candidates.length === 0) {
      return this.connection === 'live'
        ? placeholder('wall', 'Nobody is seated yet', 'Candidates appear here, under a pseudonym, as they sit down.')
        : placeholder('clock', 'Connecting to the centre', '');
    }
    return html`<ul aria-label="Candidates" class=${this.candidates.length <= smallRoom ? 'small' : ''}>
      ${repeat(
        this.candidates,
        ({ pseudonym }) => pseudonym,
        (candidate) => this.#tile(candidate),
      )}
    </ul>`;
  }

  #tile(candidate: WallCandidate): TemplateResult {
    const { pseudonym } = candidate;
    const item = this.open.find(({ lead }) => lead.pseudonym === pseudonym && lead.priority !== 'technical');
    const marks = item ? `flagged ${priorityLabels[item.lead.priority].tone}` : '';
    return html`<li aria-label=${nameOf(pseudonym)} class="${marks} ${pseudonym === this.selected ? 'selected' : ''}">
      <div class="view">${this.#view(candidate)}${item ? this.#flagButton(item) : nothing}</div>
      <div class="caption"><h3>${nameOf(pseudonym)}</h3>${this.#handFlag(candidate)}${this.#facts(candidate)}</div>
    </li>`;
  }

  #view({ pseudonym, state, cause }: WallCandidate): TemplateResult {
    if (this.connection === 'connecting') return placeholder('clock', 'Connecting', '', 'neutral');
    if (state === 'finished') return placeholder('check', 'Finished', 'Has left the sitting', 'neutral');
    if (this.connection === 'stale') return placeholder('cameraOff', 'Not monitored', 'No connection', 'technical');
    if (cause) return placeholder('cameraOff', 'Not monitored', causes[cause], 'technical');
    if (this.clipsOnly) return placeholder('lock', 'Clips only', 'No live pictures in this sitting', 'neutral');
    return html`<live-picture .pseudonym=${pseudonym} .frames=${this.frames}></live-picture>`;
  }

  #facts({ state, calibration }: WallCandidate): TemplateResult {
    if (this.connection !== 'live') return html`<p class="facts"><span class="state neutral">State unknown</span></p>`;
    const { text, tone } = stateLabels[state];
    const grade = state === 'monitoring' && calibration ? gradeLabels[calibration] : null;
    return html`<p class="facts">
      <span class="state ${tone}">${state === 'not-monitored' ? 'Technical, not misconduct' : text}</span>
      ${grade?.tone === 'warning' ? badge(grade) : html`<span>${grade?.text}</span>`}
    </p>`;
  }

  #handFlag({ pseudonym, state }: WallCandidate): TemplateResult {
    // The second click of a double click must not raise a second flag.
    const raise = ({ detail: clicks }: MouseEvent): boolean =>
      clicks < 2 && this.dispatchEvent(new CustomEvent('flag-by-hand', { detail: pseudonym }));
    return html`<button class="quiet" aria-label="Flag ${nameOf(pseudonym)} by hand" title="Raise a flag on the last 30 seconds"
      ?disabled=${state === 'finished' || this.connection !== 'live'} @click=${raise}>${icon('flag', 13)}Flag</button>`;
  }

  #flagButton({ group, lead }: Item): TemplateResult {
    const isPast = lead.end !== null || lead.interrupted;
    const choose = (): boolean => this.dispatchEvent(new CustomEvent('choose', { detail: group }));
    return html`<button class=${isPast ? 'past' : ''} @click=${choose}>${icon('flag', 13)}${kindTitles[lead.kind]}</button>`;
  }
}

customElements.define('seat-wall', SeatWall);
