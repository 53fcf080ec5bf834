import { join } from 'node:path';
import type { Database } from '../../protocol/database.ts';
import type { WallCandidate } from '../../protocol/feed-messages.ts';
import { feedRoot } from '../../protocol/topics.ts';
import { ClaimBoard } from './claims.ts';
import { cleanJpeg } from './clean-jpeg.ts';
import { Courier } from './courier.ts';
import { Ledger } from './ledger.ts';
import type { Manner, Outlet } from './outlet.ts';
import type { CentrePort, FeedSitting, SourceFlag } from './port.ts';
import { Requests } from './requests.ts';
import { SittingStream } from './sitting-stream.ts';

/** Well within the time for which a relay keeps a retained message. */
const renewRetainedMs = 24 * 3_600_000;

/** The last two call for the other size from now on. */
export type FrameRuling = 'unfit' | 'taken' | 'taken-but-large' | 'taken-but-small';

export interface DispatcherOptions {
  centre: string;
  port: CentrePort;
  /** The hub's own, with `feedMigration` applied. */
  database: Database;
  /** The feed keeps its outbox here. */
  directory: string;
  onFault(doing: string, error: unknown): void;
}

/** The one way out to proctors. Each message is built anew from named fields; none is passed on as it came. */
export class Dispatcher {
  readonly #options: DispatcherOptions;
  readonly #outlet: Outlet;
  readonly #budgetKbitPerSecond: number;
  readonly #ledger: Ledger;
  readonly #courier: Courier;
  readonly #requests: Requests;
  readonly #claims = new ClaimBoard((sitting) => this.#sendClaims(sitting));
  /** One for each sitting that has a live invitation. */
  readonly #streams = new Map<string, SittingStream>();
  /** The sittings of which the broker may hold too little or too much. */
  readonly #outOfStep = new Set<string>();
  #renewAtMs = 0;

  constructor(options: DispatcherOptions, outlet: Outlet, budgetKbitPerSecond: number) {
    const { centre, port, database, directory, onFault } = options;
    this.#options = options;
    this.#outlet = outlet;
    this.#budgetKbitPerSecond = budgetKbitPerSecond;
    const ledger = new Ledger(database);
    this.#ledger = ledger;
    const file = join(directory, 'feed-outbox.sqlite');
    const streamOf = (sitting: string): SittingStream | undefined => this.#streams.get(sitting);
    this.#courier = new Courier({ centre, file, port, ledger, outlet, streamOf, onFault });
    this.#courier.wake();
    const sendClip = (sitting: string, subject: string): void =>
      this.#courier.post('wanted-clip', [{ sitting, subject }]);
    this.#requests = new Requests({ port, ledger, claims: this.#claims, sendClip });
  }

  get waiting(): number {
    return this.#courier.waiting;
  }

  wall(sitting: FeedSitting, candidates: WallCandidate[]): void {
    if (!this.#streams.has(sitting.id)) this.review();
    this.#streams.get(sitting.id)?.takeWall(sitting, candidates);
  }

  flags(flags: Pick<SourceFlag, 'sitting' | 'id'>[]): void {
    const errands = flags.map(({ sitting, id }) => ({ sitting, subject: id }));
    try {
      if (errands.length > 0) this.#courier.post('flag', errands);
    } catch (error) {
      // The flags are safe in the hub's store, so the caller's work stands and a catch-up carries them.
      for (const { sitting } of flags) this.refresh(sitting);
      this.#options.onFault("write to the feed's outbox", error);
    }
  }

  frame(sitting: string, pseudonym: string, sent: Buffer): FrameRuling {
    const frame = cleanJpeg(sent);
    if (!frame) return 'unfit';
    const small = this.#streams.get(sitting)?.takeFrame(pseudonym, frame) ?? frame.small;
    if (small === frame.small) return 'taken';
    return small ? 'taken-but-large' : 'taken-but-small';
  }

  refresh(sitting: string): void {
    this.#outOfStep.add(sitting);
  }

  isClaimed(sitting: string, group: string): boolean {
    return this.#claims.inSitting(sitting).some((claim) => claim.group === group);
  }

  answer(sitting: string, payload: Buffer): void {
    const reply = this.#requests.answer(sitting, payload, performance.now());
    if (reply) this.#send(sitting, `replies/${reply.id}`, reply, 'sure');
  }

  /** A broker's receipt does not mean that the message is on its disk, so after any break it gets everything again. */
  reconnected(): void {
    this.#renewAtMs = 0;
    this.review();
    this.#courier.wake();
  }

  /** Follows the invitations and lapses the claims. Call it a few times a second. */
  review(): void {
    const { centre, port } = this.#options;
    const nowMs = performance.now();
    const watched = port.watchedSittings();
    for (const sitting of watched.filter((id) => !this.#streams.has(id))) {
      this.#streams.set(sitting, new SittingStream(feedRoot(centre, sitting), this.#outlet, this.#budgetKbitPerSecond));
      this.refresh(sitting);
    }
    for (const [sitting, stream] of [...this.#streams].filter(([id]) => !watched.includes(id))) {
      this.#streams.delete(sitting);
      stream.end();
      this.refresh(sitting);
    }
    if (nowMs >= this.#renewAtMs) {
      for (const sitting of [...watched, ...this.#ledger.sittingsRetained()]) this.refresh(sitting);
      this.#renewAtMs = nowMs + renewRetainedMs;
    }
    this.#claims.expire(nowMs);
    for (const sitting of this.#outOfStep) {
      this.#courier.catchUp(sitting);
      if (!this.#streams.has(sitting)) this.#ledger.forgetRequests(sitting);
      this.#sendClaims(sitting);
      this.#outOfStep.delete(sitting);
    }
  }

  /** Spends the budget. Call it some twenty times a second. */
  tick(): void {
    for (const stream of this.#streams.values()) stream.tick();
  }

  close(): Promise<void> {
    const closed = this.#courier.close();
    for (const stream of this.#streams.values()) stream.end();
    return closed;
  }

  #sendClaims(sitting: string): void {
    if (this.#streams.has(sitting)) this.#send(sitting, 'claims', this.#claims.inSitting(sitting), 'retained');
  }

  /** For what is made good if it is lost: a proctor asks again, and claims are sent anew on reconnecting. */
  #send(sitting: string, path: string, message: unknown, manner: Manner): void {
    const payload = Buffer.from(JSON.stringify(message));
    const sent =
      this.#streams.get(sitting)?.send(path, payload, manner) ??
      this.#outlet.publish(`${feedRoot(this.#options.centre, sitting)}/${path}`, payload, manner);
    sent.catch(() => {});
  }
}
