import type { ReactiveController, ReactiveControllerHost } from 'lit';
import { claimLifeMs, type FeedFlag, type RequestRefusal, type VerdictRequest } from '../../protocol/feed-messages.ts';
import type { Clip } from './clip-shelf.ts';
import type { LiveFeed } from './live-feed.ts';
import type { Item } from './queue.ts';
import type { Session } from './session.ts';
import { undoingOf } from './undo.ts';
import { type Unsent, UnsentVerdicts } from './unsent-verdicts.ts';
import { kindTitles, nameOf } from './words.ts';

const activity = ['keydown', 'pointermove', 'click'];
const roundMs = 1000;
/** Two renewals can go astray before a claim lapses. The invitation is checked as often. */
const renewMs = claimLifeMs / 3;
/** A proctor who has touched nothing for this long has walked away, and their claim is left to lapse. */
const idleAfterMs = 120_000;
/** A flag by hand seals the last seconds, so it is not kept through an outage: later they would be the wrong ones. */
const handFlagTries = 2;

const verdictProblems: Partial<Record<RequestRefusal, string>> = {
  'already-reviewed': 'Another proctor or the centre has dealt with it, and that stands.',
  claimed: 'Another proctor is reviewing it.',
  'unknown-flag': 'The centre has withdrawn the flag.',
};

/** A verdict given at this desk. */
export interface Given {
  id: string;
  lead: FeedFlag;
  request: VerdictRequest;
}

/** What a desk asks of the hub: its claim, its clip, its verdicts and its flags by hand. */
export class DeskWork implements ReactiveController {
  unsent: Unsent[] = [];
  /** What can be undone, latest last. */
  given: Given[] = [];
  /** What the hub refused or did not answer, until the proctor has read it. */
  problems: string[] = [];
  readonly #host: ReactiveControllerHost;
  readonly #feed: LiveFeed;
  readonly #desk: string;
  readonly #store: UnsentVerdicts;
  #timer: number | undefined;
  #open: Item | undefined;
  #onShow: FeedFlag | undefined;
  #asked: { group: string | undefined; atMs: number } = { group: undefined, atMs: 0 };
  #activeAtMs = 0;
  #isSending = false;

  constructor(host: ReactiveControllerHost, feed: LiveFeed, session: Session) {
    this.#host = host;
    this.#feed = feed;
    this.#desk = session.desk;
    this.#store = new UnsentVerdicts(session);
    host.addController(this);
  }

  hostConnected(): void {
    for (const event of activity) window.addEventListener(event, this.#noteActivity);
    this.#timer = window.setInterval(() => this.#round(), roundMs);
    this.unsent = this.#store.all();
  }

  hostDisconnected(): void {
    for (const event of activity) window.removeEventListener(event, this.#noteActivity);
    clearInterval(this.#timer);
  }

  /** The groups that other desks have open. */
  get taken(): Set<string> {
    return new Set(this.#feed.claims.filter(({ desk }) => desk !== this.#desk).map(({ group }) => group));
  }

  follow(open: Item | undefined): void {
    this.#open = open;
    if (!open) this.#onShow = undefined;
    this.#keepClaim();
  }

  /** The clip once it is here. Until then it is asked for. */
  clipOf(flag: FeedFlag): Clip | undefined {
    this.#onShow = flag;
    this.#fetchClip();
    return this.#feed.clips.get(flag);
  }

  takeOver({ lead }: Item): void {
    void this.#feed.ask({ action: 'claim', flag: lead.id, takeOver: true });
  }

  give({ lead }: Item, request: VerdictRequest): void {
    const id = this.#post(lead.group, request);
    if (id) this.given.push({ id, lead, request });
  }

  /** Takes back the latest verdict, and returns its group. */
  undo(): string | undefined {
    const last = this.given.pop();
    if (last) for (const request of undoingOf(last.request)) this.#post(last.lead.group, request);
    return last?.lead.group;
  }

  async flagByHand(pseudonym: string): Promise<void> {
    const id = crypto.randomUUID();
    for (let tries = 0; tries < handFlagTries; tries++) {
      const reply = await this.#feed.ask({ action: 'flag', pseudonym }, id);
      if (reply?.refused) this.#tell(`${nameOf(pseudonym)} was not flagged: they are no longer seated.`);
      if (reply) return;
    }
    this.#tell(`The centre did not answer. If no flag appears for ${nameOf(pseudonym)}, flag them again.`);
  }

  forgetProblems(): void {
    this.problems = [];
    this.#host.requestUpdate();
  }

  readonly #noteActivity = (): void => {
    this.#activeAtMs = performance.now();
  };

  /** The request's id, once it is safe in the browser's storage. */
  #post(group: string, request: VerdictRequest): string | undefined {
    const id = crypto.randomUUID();
    try {
      this.#store.add({ ...request, id, desk: this.#desk, group });
    } catch {
      this.#tell("Your verdict was not recorded: this browser's storage is full or switched off.");
      return undefined;
    }
    void this.#sendVerdicts();
    return id;
  }

  #round(): void {
    this.#keepClaim();
    this.#fetchClip();
    void this.#sendVerdicts();
  }

  #keepClaim(): void {
    const nowMs = performance.now();
    const open = this.#open;
    const isWanted = open && open.unreviewed.length > 0 && !this.taken.has(open.group);
    const group = isWanted && nowMs - this.#activeAtMs < idleAfterMs ? open.group : undefined;
    const held = this.#feed.claims.find(({ desk }) => desk === this.#desk)?.group;
    const waitMs = held === group ? renewMs : roundMs;
    if (this.#feed.connection !== 'live' || (group === this.#asked.group && nowMs - this.#asked.atMs < waitMs)) return;
    this.#asked = { group, atMs: nowMs };
    // A release when nothing is held still tells whether the invitation stands.
    void this.#feed.ask(open && group ? { action: 'claim', flag: open.lead.id } : { action: 'release' });
  }

  #fetchClip(): void {
    const flag = this.#onShow;
    if (!flag || this.#feed.connection !== 'live' || !this.#feed.clips.isDue(flag, performance.now())) return;
    void this.#feed.ask({ action: 'clip', flag: flag.id });
  }

  #reread(): void {
    const unsent = this.#store.all();
    if (JSON.stringify(unsent) !== JSON.stringify(this.unsent)) this.#host.requestUpdate();
    this.unsent = unsent;
  }

  async #sendVerdicts(): Promise<void> {
    this.#reread();
    if (this.#isSending) return;
    this.#isSending = true;
    while (this.unsent.length > 0) {
      const [{ id, desk, verdict, flags }] = this.unsent;
      const reply = await this.#feed.ask({ action: 'verdict', verdict, flags }, id, desk);
      if (!reply) break;
      this.#store.remove(id);
      if (reply.refused) {
        this.given = this.given.filter((given) => given.id !== id);
        this.#tellRefusal(verdict ? 'verdict' : 'undo', this.#feed.flags.get(flags[0].id), reply.refused);
      }
      this.#reread();
    }
    this.#isSending = false;
  }

  #tellRefusal(what: string, flag: FeedFlag | undefined, refusal: RequestRefusal): void {
    const subject = flag ? ` on ${nameOf(flag.pseudonym)} (${kindTitles[flag.kind]})` : '';
    this.#tell(`Your ${what}${subject} was not recorded. ${verdictProblems[refusal] ?? 'The centre refused it.'}`);
  }

  #tell(problem: string): void {
    this.problems = [...this.problems, problem];
    this.#host.requestUpdate();
  }
}
