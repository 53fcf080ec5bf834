import { html, LitElement, nothing, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import type { FeedFlag, VerdictRequest, Wall } from '../../protocol/feed-messages.ts';
import { baseStyles } from '../components/base-styles.ts';
import { icon } from '../components/icons.ts';
import { badge } from './badge.ts';
import { deskStyles } from './desk-styles.ts';
import { DeskWork } from './desk-work.ts';
import './flag-queue.ts';
import './flag-review.ts';
import { LiveFeed } from './live-feed.ts';
import { type Item, queueOf } from './queue.ts';
import './seat-wall.ts';
import type { Session } from './session.ts';
import { addShortcuts } from './shortcuts.ts';
import { type Hold, type Label, timeOf } from './words.ts';

const connectionLabels: Record<LiveFeed['connection'], Label> = {
  connecting: { text: 'Connecting', tone: 'neutral' },
  live: { text: 'Live', tone: 'good' },
  stale: { text: 'Offline', tone: 'warning' },
};

/** The signed-in page. Dispatches `admitted`, `sign-out` when asked to, and `ended` when it is turned away. */
export class ProctorDesk extends LitElement {
  static override properties = { selected: { state: true } };
  static override styles = [baseStyles, deskStyles];

  /** The group under review. */
  declare private selected: string | undefined;
  declare broker: string;
  declare session: Session;
  #feed!: LiveFeed;
  #work!: DeskWork;

  constructor() {
    super();
    addShortcuts(this, {
      n: () =>
        (this.selected = queueOf(this.#feed.flags.values()).open.find(({ group }) => !this.#holds().has(group))?.group),
      j: () => this.#step(1),
      k: () => this.#step(-1),
      escape: () => (this.selected = undefined),
    });
  }

  override connectedCallback(): void {
    this.#feed ??= new LiveFeed(this, {
      broker: this.broker,
      session: this.session,
      isBusy: () => this.#work.unsent.length > 0,
      onAdmitted: () => this.dispatchEvent(new Event('admitted')),
      onEnded: (detail) => this.dispatchEvent(new CustomEvent('ended', { detail })),
    });
    this.#work ??= new DeskWork(this, this.#feed, this.session);
    super.connectedCallback();
  }

  /** Why an open item is not this proctor's to review, by its group. */
  #holds(): Map<string, Hold> {
    return new Map<string, Hold>([
      ...[...this.#work.taken].map((group) => [group, 'taken'] as const),
      ...this.#work.unsent.map(({ group }) => [group, 'unsent'] as const),
    ]);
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
    const holds = this.#holds();
    this.#work.follow(item);
    return html`
      ${this.#header(wall)}
      ${connection === 'stale' ? this.#banner(wall) : nothing}
      ${this.#work.problems.length > 0 ? this.#problems() : nothing}
      <main>
        <section class="wall" aria-label="Wall">
          <h2>Candidates ${wall && live ? this.#counts(wall) : nothing}</h2>
          <seat-wall .candidates=${wall?.candidates ?? []} .connection=${connection} .frames=${frames} .open=${open}
            .selected=${item?.lead.pseudonym} .clipsOnly=${wall?.clipsOnly} @choose=${this.#choose}
            @flag-by-hand=${({ detail }: CustomEvent<string>) => this.#work.flagByHand(detail)}></seat-wall>
        </section>
        ${item ? keyed(item.group, this.#review(item, live, holds.get(item.group))) : nothing}
        <flag-queue role="region" aria-label="Flags" .open=${open} .reviewed=${reviewed} .selected=${this.selected}
          .live=${live} .holds=${holds} @choose=${this.#choose}></flag-queue>
      </main>
    `;
  }

  #header(wall: Wall | null): TemplateResult {
    const rules = wall
      ? [wall.paperAllowed ? 'Paper allowed' : 'No paper', `${wall.clipsOnly ? 'Clips only' : 'Clips'}: ${wall.hiding}`]
      : [];
    const unsent = this.#work.unsent.length;
    return html`<header>
      <span class="brand">${icon('logo', 24)}Invigil</span>
      <h1>${wall?.title ?? 'Proctor'}</h1>
      ${rules.map((text) => badge({ text, tone: 'neutral' }))}
      <span role="status" aria-label="Connection">${badge(connectionLabels[this.#feed.connection])}</span>
      ${unsent > 0 && this.#feed.connection !== 'live' ? badge({ text: `${unsent} to send`, tone: 'warning' }, 'clock') : nothing}
      <button class="quiet" @click=${() => this.dispatchEvent(new Event('sign-out'))}>Sign out</button>
    </header>`;
  }

  #banner(wall: Wall | null): TemplateResult {
    return html`<p class="banner" role="alert">
      ${icon('alert', 18)} No connection to the centre${wall ? ` since ${timeOf(wall.at)}` : ''}. You are not seeing the
      candidates. Reconnecting…
    </p>`;
  }

  #problems(): TemplateResult {
    return html`<div class="banner problems" role="alert">
      ${icon('alert', 18)}<div>${this.#work.problems.map((problem) => html`<p>${problem}</p>`)}</div>
      <button @click=${() => this.#work.forgetProblems()}>OK</button>
    </div>`;
  }

  #counts({ candidates }: Wall): TemplateResult {
    const seated = candidates.filter(({ state }) => state !== 'finished').length;
    const unmonitored = candidates.filter(({ state }) => state === 'not-monitored').length;
    return html`${badge({ text: `${seated} seated`, tone: 'neutral' })}
      ${unmonitored > 0 ? badge({ text: `${unmonitored} not monitored`, tone: 'technical' }, 'cameraOff') : nothing}`;
  }

  #review(item: Item, live: boolean, hold: Hold | undefined): TemplateResult {
    const candidate = this.#feed.wall?.candidates.find(({ pseudonym }) => pseudonym === item.lead.pseudonym);
    return html`<flag-review role="region" aria-label="Review" .item=${item} .hold=${hold}
      .clipOf=${(flag: FeedFlag) => this.#work.clipOf(flag)} .live=${live}
      .calibration=${live ? candidate?.calibration : null} @dismiss=${() => (this.selected = undefined)}
      @take-over=${() => this.#work.takeOver(item)}
      @verdict=${({ detail }: CustomEvent<VerdictRequest>) => this.#work.give(item.group, detail)}></flag-review>`;
  }
}

customElements.define('proctor-desk', ProctorDesk);
