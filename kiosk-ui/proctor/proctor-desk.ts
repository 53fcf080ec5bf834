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
import './keys-dialog.ts';
import { LiveFeed } from './live-feed.ts';
import './message-dialog.ts';
import { type Item, queueOf } from './queue.ts';
import './seat-wall.ts';
import type { Session } from './session.ts';
import { addShortcuts } from './shortcuts.ts';
import { type Hold, kindTitles, type Label, nameOf, permittedIn, timeOf, verdictLabel } from './words.ts';

const connectionLabels: Record<LiveFeed['connection'], Label> = {
  connecting: { text: 'Connecting', tone: 'neutral' },
  live: { text: 'Live', tone: 'good' },
  stale: { text: 'Offline', tone: 'warning' },
};

/** The signed-in page. Dispatches `admitted`, `sign-out` when asked to, and `ended` when it is turned away. */
export class ProctorDesk extends LitElement {
  static override properties = { selected: { state: true }, messaging: { state: true }, showsKeys: { state: true } };
  static override styles = [baseStyles, deskStyles];

  /** The group under review. */
  declare private selected: string | undefined;
  /** The pseudonym about which a message is being written. */
  declare private messaging: string | undefined;
  declare private showsKeys: boolean | undefined;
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
      z: this.#undo,
      m: () =>
        (this.messaging = [...this.#feed.flags.values()].find(({ group }) => group === this.selected)?.pseudonym),
      '?': () => (this.showsKeys = true),
      escape: this.#close,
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

  readonly #close = (): void => {
    const hadFocus = this.renderRoot.querySelector('flag-review:focus-within');
    this.selected = undefined;
    if (hadFocus) this.renderRoot.querySelector<HTMLElement>('flag-queue')?.focus();
  };

  readonly #undo = (): void => {
    this.selected = this.#work.undo() ?? this.selected;
    this.requestUpdate();
  };

  readonly #message = ({ detail }: CustomEvent<string>): void => {
    this.messaging = detail;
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
        <flag-queue role="region" aria-label="Flags" tabindex="-1" .open=${open} .reviewed=${reviewed} .selected=${this.selected}
          .live=${live} .holds=${holds} @choose=${this.#choose}>${this.#footer()}</flag-queue>
        ${item ? keyed(item.group, this.#review(item, live, holds.get(item.group))) : nothing}
        <section class="wall" aria-label="Wall">
          <h2>Candidates ${wall && live ? this.#counts(wall) : nothing}</h2>
          <seat-wall .candidates=${wall?.candidates ?? []} .connection=${connection} .frames=${frames} .open=${open}
            .selected=${item?.lead.pseudonym} .clipsOnly=${wall?.clipsOnly} @choose=${this.#choose}
            @message=${this.#message} @flag-by-hand=${({ detail }: CustomEvent<string>) => this.#work.flagByHand(detail)}></seat-wall>
        </section>
      </main>
      ${
        this.messaging
          ? html`<message-dialog .pseudonym=${this.messaging} .feed=${this.#feed}
              @dismiss=${() => (this.messaging = undefined)}></message-dialog>`
          : nothing
      }
      ${this.showsKeys ? html`<keys-dialog @dismiss=${() => (this.showsKeys = false)}></keys-dialog>` : nothing}
    `;
  }

  #footer(): TemplateResult {
    const last = this.#work.given.at(-1);
    const said = last
      ? html`<strong>${verdictLabel({ ...last.lead, verdict: last.request.verdict })?.text}</strong>
          <span class="muted">${kindTitles[last.lead.kind]} · ${nameOf(last.lead.pseudonym)}</span>`
      : html`<span class="muted"><kbd>N</kbd> <span>most urgent</span> <kbd>J</kbd> <kbd>K</kbd> <span>move</span></span>`;
    return html`<footer>
      <p aria-live="polite">${said}</p>
      <button aria-keyshortcuts="z" aria-disabled=${!last} @click=${this.#undo}>Undo<kbd aria-hidden="true">Z</kbd></button>
    </footer>`;
  }

  #header(wall: Wall | null): TemplateResult {
    const unsent = this.#work.unsent.length;
    return html`<header>
      <span class="brand">${icon('logo', 24)}Invigil</span>
      <h1>${wall?.title ?? 'Proctor'}</h1>
      ${
        wall
          ? html`${badge({ text: `${wall.clipsOnly ? 'Clips only' : 'Clips'}: ${wall.hiding}`, tone: 'neutral' })}
              <span class="badge permitted">Permitted: ${permittedIn(wall)}</span>`
          : nothing
      }
      <span role="status" aria-label="Connection">${badge(connectionLabels[this.#feed.connection])}</span>
      ${unsent > 0 && this.#feed.connection !== 'live' ? badge({ text: `${unsent} to send`, tone: 'warning' }, 'clock') : nothing}
      <button class="quiet" aria-keyshortcuts="?" @click=${() => (this.showsKeys = true)}>Keys</button>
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
    const paused = candidates.filter(({ state }) => state === 'paused').length;
    return html`${badge({ text: `${seated} seated`, tone: 'neutral' })}
      ${paused > 0 ? badge({ text: `${paused} paused`, tone: 'accent' }, 'clock') : nothing}
      ${unmonitored > 0 ? badge({ text: `${unmonitored} not monitored`, tone: 'technical' }, 'cameraOff') : nothing}`;
  }

  #review(item: Item, live: boolean, hold: Hold | undefined): TemplateResult {
    const { wall } = this.#feed;
    const candidate = wall?.candidates.find(({ pseudonym }) => pseudonym === item.lead.pseudonym);
    return html`<flag-review role="region" aria-label="Review" .item=${item} .hold=${hold}
      .clipOf=${(flag: FeedFlag) => this.#work.clipOf(flag)} .live=${live}
      .presence=${live ? candidate : undefined} @dismiss=${this.#close}
      .permitted=${wall ? permittedIn(wall) : undefined} @message=${this.#message}
      @take-over=${() => this.#work.takeOver(item)}
      @verdict=${({ detail }: CustomEvent<VerdictRequest>) => this.#work.give(item, detail)}></flag-review>`;
  }
}

customElements.define('proctor-desk', ProctorDesk);
