import { html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import type { WallCandidate } from '../../protocol/feed-messages.ts';
import { baseStyles } from '../components/base-styles.ts';
import { icon } from '../components/icons.ts';
import { placeholder, placeholderStyles } from '../components/placeholder.ts';
import { badge } from './badge.ts';
import type { LiveFeed } from './live-feed.ts';
import './live-picture.ts';
import type { Item } from './queue.ts';
import { SteadyList } from './steady-list.ts';
import { type Tile, tilesOf } from './wall-order.ts';
import { wallStyles } from './wall-styles.ts';
import { causes, gradeLabels, kindTitles, nameOf, priorityLabels, stateLabels } from './words.ts';

/** Up to this many candidates get tiles at the frames' full size. */
const smallRoom = 6;
/** Past this many, tiles are small and say only what is out of the ordinary. */
const largeRoom = 24;

const meanings: Partial<Record<WallCandidate['state'], string>> = {
  'not-monitored': 'Technical, not misconduct',
  paused: 'Screen covered, no flags',
  calibrating: 'Getting ready, no flags',
};

/**
 * Dispatches `choose` with a group to review, and `flag-by-hand` or `message` with a pseudonym. The Tab key stops at
 * one tile, and the arrow keys choose which.
 */
export class SeatWall extends LitElement {
  static override properties = {
    ...{ candidates: {}, connection: {}, open: {}, selected: {}, clipsOnly: {} },
    current: { state: true },
  };
  static override styles = [baseStyles, placeholderStyles, wallStyles];

  declare candidates: WallCandidate[];
  declare connection: LiveFeed['connection'];
  declare frames: EventTarget;
  declare clipsOnly: boolean | undefined;
  /** The items to review, most urgent first. */
  declare open: Item[];
  /** The pseudonym under review. */
  declare selected: string | undefined;
  /** The pseudonym whose tile last had the focus. */
  declare private current: string | undefined;
  readonly #steady = new SteadyList(this);

  override updated(changed: PropertyValues): void {
    if (changed.has('selected')) this.renderRoot.querySelector('.selected')?.scrollIntoView({ block: 'nearest' });
  }

  override render(): TemplateResult {
    const { length } = this.candidates;
    if (length === 0) {
      return this.connection === 'live'
        ? placeholder('wall', 'Nobody is seated yet', 'Candidates appear here, under a pseudonym, as they sit down.')
        : placeholder('clock', 'Connecting to the centre', '');
    }
    const tiles = this.#steady.arrange(tilesOf(this.candidates, this.open), ({ pseudonym }) => pseudonym);
    const current = tiles.find(({ pseudonym }) => pseudonym === this.current) ?? tiles[0];
    const size = length <= smallRoom ? 'small' : length > largeRoom ? 'large' : '';
    return html`<ul aria-label="Candidates" class=${size} @keydown=${this.#walk}>
      ${repeat(
        tiles,
        ({ pseudonym }) => pseudonym,
        (tile) => this.#tile(tile, tile === current ? 0 : -1, size === 'large'),
      )}
    </ul>`;
  }

  #walk(event: KeyboardEvent): void {
    const tiles = [...this.renderRoot.querySelectorAll('li')];
    const at = tiles.findIndex((tile) => tile.contains(event.target as Node));
    const across = getComputedStyle(event.currentTarget as Element).gridTemplateColumns.split(' ').length;
    const places: Record<string, number> = {
      ...{ ArrowLeft: at - 1, ArrowRight: at + 1, ArrowUp: at - across, ArrowDown: at + across },
      ...{ Home: 0, End: tiles.length - 1 },
    };
    if (!(event.key in places) || event.altKey || event.metaKey) return;
    event.preventDefault();
    tiles[places[event.key]]?.focus();
  }

  #tile(tile: Tile, tabIndex: number, isCompact: boolean): TemplateResult {
    const { pseudonym, item } = tile;
    const marks = item ? `flagged ${priorityLabels[item.lead.priority].tone}` : '';
    return html`<li aria-label=${nameOf(pseudonym)} data-key=${pseudonym} tabindex=${tabIndex}
      class="${marks} ${pseudonym === this.selected ? 'selected' : ''}" @focusin=${() => (this.current = pseudonym)}>
      <div class="view">
        ${this.#view(tile)}${isCompact ? this.#caveat(tile) : nothing}
        ${item ? this.#flagButton(item, tabIndex) : nothing}${this.#actions(tile, tabIndex)}
      </div>
      <div class="caption"><h3>${nameOf(pseudonym)}</h3>${isCompact ? nothing : this.#facts(tile)}</div>
    </li>`;
  }

  #view({ pseudonym, state, cause }: WallCandidate): TemplateResult {
    if (this.connection === 'connecting') return placeholder('clock', 'Connecting', '', 'neutral');
    if (state === 'finished') return placeholder('check', 'Finished', 'Has left the sitting', 'neutral');
    if (this.connection === 'stale') return placeholder('cameraOff', 'Not monitored', 'No connection', 'technical');
    if (cause) return placeholder('cameraOff', 'Not monitored', causes[cause], 'technical');
    if (state === 'paused') return placeholder('clock', 'Paused', 'By the invigilator', 'accent');
    if (this.clipsOnly) return placeholder('lock', 'Clips only', 'No live pictures in this sitting', 'neutral');
    return html`<live-picture .pseudonym=${pseudonym} .frames=${this.frames}></live-picture>`;
  }

  #facts({ state, calibration }: WallCandidate): TemplateResult {
    if (this.connection !== 'live') return html`<p class="facts"><span class="state neutral">State unknown</span></p>`;
    const { text, tone } = stateLabels[state];
    const grade = state === 'monitoring' && calibration ? gradeLabels[calibration] : null;
    return html`<p class="facts">
      <span class="state ${tone}">${meanings[state] ?? text}</span>
      ${grade?.tone === 'warning' ? badge(grade) : html`<span>${grade?.text}</span>`}
    </p>`;
  }

  /** What a small tile's picture would not tell. */
  #caveat({ state, calibration }: WallCandidate): TemplateResult | typeof nothing {
    const isHeadOnly = state === 'monitoring' && calibration === 'head-pose';
    if (this.connection !== 'live' || !(isHeadOnly || state === 'calibrating')) return nothing;
    return html`<p class="caveat">${badge(isHeadOnly ? gradeLabels['head-pose'] : stateLabels.calibrating)}</p>`;
  }

  #actions({ pseudonym, state }: WallCandidate, tabIndex: number): TemplateResult {
    // The second click of a double click must not raise a second flag.
    const raise = ({ detail: clicks }: MouseEvent): boolean => clicks < 2 && this.#tell('flag-by-hand', pseudonym);
    const flag = html`<button aria-label="Flag ${nameOf(pseudonym)} by hand" title="Raise a flag on the last 30 seconds"
      tabindex=${tabIndex} @click=${raise}>${icon('flag', 12)}Flag</button>`;
    return html`<div class="actions">
      ${state === 'finished' || state === 'paused' ? nothing : flag}
      <button aria-label="Message the invigilator about ${nameOf(pseudonym)}" tabindex=${tabIndex}
        @click=${() => this.#tell('message', pseudonym)}>Message</button>
    </div>`;
  }

  #flagButton({ group, lead }: Item, tabIndex: number): TemplateResult {
    const isPast = lead.end !== null || lead.interrupted;
    return html`<button class="raised ${isPast ? 'past' : ''}" tabindex=${tabIndex}
      @click=${() => this.#tell('choose', group)}>${icon('flag', 12)}${kindTitles[lead.kind]}</button>`;
  }

  #tell(what: 'choose' | 'flag-by-hand' | 'message', detail: string): boolean {
    return this.dispatchEvent(new CustomEvent(what, { detail }));
  }
}

customElements.define('seat-wall', SeatWall);
