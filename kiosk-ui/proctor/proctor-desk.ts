import { html, LitElement, nothing, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import type { FeedFlag, Wall } from '../../protocol/feed-messages.ts';
import { baseStyles } from '../components/base-styles.ts';
import { icon } from '../components/icons.ts';
import { badge } from './badge.ts';
import { deskStyles } from './desk-styles.ts';
import './flag-queue.ts';
import './flag-review.ts';
import { LiveFeed } from './live-feed.ts';
import { type Item, queueOf } from './queue.ts';
import './seat-wall.ts';
import { addShortcuts } from './shortcuts.ts';
import { type Label, timeOf } from './words.ts';

const connectionLabels: Record<LiveFeed['connection'], Label> = {
  connecting: { text: 'Connecting', tone: 'neutral' },
  live: { text: 'Live', tone: 'good' },
  stale: { text: 'Offline', tone: 'warning' },
};

/** The signed-in page. Dispatches `sign-out` when asked to, and `expired` when the hub ends the session. */
export class ProctorDesk extends LitElement {
  static override properties = { selected: { state: true } };
  static override styles = [baseStyles, deskStyles];

  /** The group under review. */
  declare private selected: string | undefined;
  readonly #feed = new LiveFeed(this, () => this.dispatchEvent(new Event('expired')));

  constructor() {
    super();
    addShortcuts(this, {
      n: () => (this.selected = queueOf(this.#feed.flags.values()).open[0]?.group),
      j: () => this.#step(1),
      k: () => this.#step(-1),
      escape: () => (this.selected = undefined),
    });
  }

  #step(by: number): void {
    const { open, reviewed } = queueOf(this.#feed.flags.values());
    const groups = [...open, ...reviewed].map(({ group }) => group);
    this.selected = groups[groups.indexOf(this.selected ?? '') + by] ?? this.selected;
  }

  readonly #choose = ({ detail }: CustomEvent<string>): void => {
    this.selected = detail;
  };

  override render(): TemplateResult {
    const { wall, connection, frames, flags } = this.#feed;
    const { open, reviewed } = queueOf(flags.values());
    const item = [...open, ...reviewed].find(({ group }) => group === this.selected);
    const live = connection === 'live';
    return html`
      ${this.#header(wall)}
      ${connection === 'stale' ? this.#banner(wall) : nothing}
      <main>
        <section class="wall" aria-label="Wall">
          <h2>Candidates ${wall && live ? this.#counts(wall) : nothing}</h2>
          <seat-wall .candidates=${wall?.candidates ?? []} .connection=${connection} .frames=${frames} .open=${open}
            .selected=${item?.lead.pseudonym} @choose=${this.#choose}></seat-wall>
        </section>
        ${item ? keyed(item.group, this.#review(item, live)) : nothing}
        <flag-queue role="region" aria-label="Flags" .open=${open} .reviewed=${reviewed} .selected=${this.selected}
          .live=${live} @choose=${this.#choose}></flag-queue>
      </main>
    `;
  }

  #header(wall: Wall | null): TemplateResult {
    const rules = wall ? [wall.paperAllowed ? 'Paper allowed' : 'No paper', `Clips: ${wall.hiding}`] : [];
    return html`<header>
      <span class="brand">${icon('logo', 24)}Invigil</span>
      <h1>${wall?.title ?? 'Proctor'}</h1>
      ${rules.map((text) => badge({ text, tone: 'neutral' }))}
      <span role="status" aria-label="Connection">${badge(connectionLabels[this.#feed.connection])}</span>
      <button class="quiet" @click=${() => this.dispatchEvent(new Event('sign-out'))}>Sign out</button>
    </header>`;
  }

  #banner(wall: Wall | null): TemplateResult {
    return html`<p class="banner" role="alert">
      ${icon('alert', 18)} No connection to the centre${wall ? ` since ${timeOf(wall.at)}` : ''}. You are not seeing the
      candidates. Reconnecting…
    </p>`;
  }

  #counts({ candidates }: Wall): TemplateResult {
    const seated = candidates.filter(({ state }) => state !== 'finished').length;
    const unmonitored = candidates.filter(({ state }) => state === 'not-monitored').length;
    return html`${badge({ text: `${seated} seated`, tone: 'neutral' })}
      ${unmonitored > 0 ? badge({ text: `${unmonitored} not monitored`, tone: 'technical' }, 'cameraOff') : nothing}`;
  }

  #review(item: Item, live: boolean): TemplateResult {
    const candidate = this.#feed.wall?.candidates.find(({ pseudonym }) => pseudonym === item.lead.pseudonym);
    return html`<flag-review role="region" aria-label="Review" .item=${item} .live=${live}
      .calibration=${live ? candidate?.calibration : null} @dismiss=${() => (this.selected = undefined)}
      @reviewed=${({ detail }: CustomEvent<FeedFlag[]>) => this.#feed.takeFlags(detail)}></flag-review>`;
  }
}

customElements.define('proctor-desk', ProctorDesk);
