import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { type Delivery, Outbox } from '../../protocol/outbox.ts';
import { feedRoot } from '../../protocol/topics.ts';
import type { Ledger, Retained } from './ledger.ts';
import type { Outlet } from './outlet.ts';
import type { CentrePort } from './port.ts';
import { publicFlag, publicGaze } from './public-flag.ts';
import type { SittingStream } from './sitting-stream.ts';

/** `catch-up` is a flag sent again to a broker that may have lost it. `wanted-clip` has a proctor waiting for it. */
const channels = ['flag', 'wanted-clip', 'catch-up', 'clip'] as const;
type Channel = (typeof channels)[number];

/** A flag behind one part waits 70 ms at 2 Mbit/s. */
const clipPartBytes = 16 * 1024;
/** About one clip part's worth, sent in one round trip. */
const flagsAtOnce = 20;
const retryMs = 1000;
/** What a sitting retains besides its flags. */
const standingPaths = ['wall', 'claims'];
const nothing = Buffer.alloc(0);

interface Errand {
  sitting: string;
  subject: string;
}

export interface CourierOptions {
  centre: string;
  file: string;
  port: CentrePort;
  ledger: Ledger;
  outlet: Outlet;
  /** Only a watched sitting has one. */
  streamOf(sitting: string): SittingStream | undefined;
  onFault(doing: string, error: unknown): void;
}

const urgent = Symbol('the lane of new flags');
/** Any other lane is a sitting's, since each has a budget of its own. */
type Lane = typeof urgent | string;

const idPrefixOf = (channel: Channel, sitting: string): string => `${channel}/${sitting}/`;
const errandOf = ({ payload }: Delivery<Channel>): Errand => JSON.parse(String(payload));

/**
 * Carries flags and clips from the outbox to the broker; each leaves on the broker's receipt. The outbox names them
 * and holds no copy, so what goes out after an outage is as the centre has it then, and what was erased never does.
 */
export class Courier {
  readonly #options: CourierOptions;
  readonly #outbox: Outbox<Channel>;
  /** A flag never waits for a clip or a catch-up, nor one sitting's clips for another's. */
  readonly #lanes = new Map<Lane, Promise<void>>();
  /** The deliveries on their way, and whether each has been asked for again since it set out. */
  readonly #underWay = new Map<string, boolean>();
  readonly #closing = new AbortController();
  #lastProblem = '';

  constructor(options: CourierOptions) {
    this.#options = options;
    // A hub that starts sends every flag again from its store, and a clip can be asked for.
    this.#outbox = new Outbox(options.file, channels, { isRebuildable: true });
  }

  get waiting(): number {
    return this.#outbox.size;
  }

  post(channel: Channel, errands: Errand[]): void {
    if (this.#closing.signal.aborted) return;
    const deliveries = errands.map(({ sitting, subject }) => ({
      id: idPrefixOf(channel, sitting) + subject,
      channel,
      payload: Buffer.from(JSON.stringify({ sitting, subject })),
    }));
    this.#outbox.add(...deliveries);
    for (const { id } of deliveries) if (this.#underWay.has(id)) this.#underWay.set(id, true);
    for (const { sitting } of errands) this.#start(channel === 'flag' ? urgent : sitting);
  }

  /** Sends again all that the broker should hold of a sitting, and takes off it all that it should not. */
  catchUp(sitting: string): void {
    const { port, ledger, streamOf } = this.#options;
    const isWatched = streamOf(sitting) !== undefined;
    if (isWatched) ledger.noteRetained(standingPaths.map((path) => ({ sitting, subject: path, path, clip: null })));
    const flags = isWatched ? port.flagsIn(sitting) : [];
    // Those still to be reviewed go first.
    const ids = flags.toSorted((a, b) => Number(a.verdict !== null) - Number(b.verdict !== null)).map(({ id }) => id);
    const subjects = new Set([...ids, ...ledger.subjectsRetained(sitting)]);
    this.post(
      'catch-up',
      [...subjects].map((subject) => ({ sitting, subject })),
    );
  }

  /** Takes up all that waits. Call it on starting, and whenever the broker is back. */
  wake(): void {
    for (const { id, channel } of this.#outbox.list()) this.#start(channel === 'flag' ? urgent : id.split('/')[1]);
  }

  /** Close the outlet and end the streams too, or this waits for them. */
  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all(this.#lanes.values());
    this.#outbox.close();
  }

  #start(lane: Lane): void {
    if (!this.#lanes.has(lane)) this.#lanes.set(lane, this.#run(lane));
  }

  async #run(lane: Lane): Promise<void> {
    const { outlet, onFault } = this.#options;
    const { signal } = this.#closing;
    for (;;) {
      // The caller may be inside the transaction that makes the change.
      await nextTurn();
      try {
        if (lane !== urgent) await this.#lanes.get(urgent);
        const batch = outlet.connected && !signal.aborted ? this.#nextBatch(lane) : [];
        if (batch.length === 0) break;
        await this.#deliver(batch);
        this.#lastProblem = '';
      } catch (error) {
        if (!outlet.connected || signal.aborted) continue;
        if (String(error) !== this.#lastProblem) onFault('send a flag or clip to proctors', error);
        this.#lastProblem = String(error);
        await sleep(retryMs, null, { signal }).catch(() => {});
      }
    }
    this.#lanes.delete(lane);
  }

  #nextBatch(lane: Lane): Delivery<Channel>[] {
    if (lane === urgent) return this.#outbox.oldest('flag', flagsAtOnce);
    for (const channel of channels.slice(1)) {
      const batch = this.#outbox.oldest(channel, channel === 'catch-up' ? flagsAtOnce : 1, idPrefixOf(channel, lane));
      if (batch.length > 0) return batch;
    }
    return [];
  }

  async #deliver(batch: Delivery<Channel>[]): Promise<void> {
    const [{ channel }] = batch;
    const errands = batch.map(errandOf);
    if (channel === 'catch-up') await this.#turn(errands[0].sitting);
    for (const { id } of batch) this.#underWay.set(id, false);
    let done: string[] = [];
    try {
      if (channel === 'flag' || channel === 'catch-up') await this.#sendFlags(errands, channel === 'flag');
      else await this.#sendClip(errands[0]);
      done = batch.map(({ id }) => id).filter((id) => !this.#underWay.get(id));
      this.#outbox.remove(...done);
    } finally {
      for (const { id } of batch) this.#underWay.delete(id);
      for (const { id } of batch) if (!done.includes(id)) this.#outbox.postpone(id);
    }
  }

  async #turn(sitting: string): Promise<void> {
    this.#closing.signal.throwIfAborted();
    await this.#options.streamOf(sitting)?.turn();
    this.#closing.signal.throwIfAborted();
  }

  async #sendFlags(errands: Errand[], areNews: boolean): Promise<void> {
    const { centre, port, ledger, outlet, streamOf } = this.#options;
    const shown: (Retained & { send(): Promise<void> })[] = [];
    const removed: Retained[] = [];
    for (const { sitting, subject } of errands) {
      const stream = streamOf(sitting);
      if (stream && standingPaths.includes(subject)) continue;
      const source = stream && port.flag(sitting, subject);
      const retained = ledger.retained(sitting, subject);
      if (!stream || !source) {
        if (retained) removed.push(retained);
        continue;
      }
      const flag = publicFlag(source);
      const path = `flags/${flag.pseudonym}/${flag.id}`;
      const offered = retained?.clip ?? null;
      const clip = areNews && flag.clip ? `${flag.clip.start}-${flag.clip.end}` : offered;
      if (areNews && flag.verdict === null) {
        stream.noteFlag(flag.pseudonym);
        if (clip !== offered) this.post('clip', [{ sitting, subject }]);
      }
      const send = (): Promise<void> => stream.send(path, Buffer.from(JSON.stringify(flag)), 'retained');
      shown.push({ sitting, subject, path, clip, send });
    }
    ledger.noteRetained(shown);
    await Promise.all([
      ...shown.map(({ send }) => send()),
      ...removed.map(({ sitting, path }) =>
        outlet.publish(`${feedRoot(centre, sitting)}/${path}`, nothing, 'retained'),
      ),
    ]);
    // A sitting that is watched again by now may have retained these anew.
    ledger.noteRemoved(
      removed.filter(
        ({ sitting, subject }) =>
          !streamOf(sitting) || !(standingPaths.includes(subject) || port.flag(sitting, subject)),
      ),
    );
  }

  async #sendClip({ sitting, subject }: Errand): Promise<void> {
    const { port, streamOf } = this.#options;
    const mp4 = (streamOf(sitting) && port.hiddenClip(sitting, subject)) ?? nothing;
    const parts = Math.ceil(mp4.length / clipPartBytes);
    const receipts: Promise<void>[] = [];
    let failed = false;
    const send = (stream: SittingStream, path: string, payload: Buffer): void => {
      const receipt = stream.send(path, payload, 'sure');
      receipt.catch(() => (failed = true));
      receipts.push(receipt);
    };
    for (let part = 1; part <= parts && !failed; part++) {
      await this.#turn(sitting);
      const stream = streamOf(sitting);
      const clip = port.flag(sitting, subject)?.clip;
      if (!stream || !clip) break;
      const trace = part === 1 && port.gazeTrace(sitting, subject);
      if (trace) send(stream, `gaze/${subject}`, Buffer.from(JSON.stringify(publicGaze(trace, clip.end - clip.start))));
      const bytes = Buffer.from(mp4.subarray((part - 1) * clipPartBytes, part * clipPartBytes));
      send(stream, `clips/${subject}/${part}/${parts}`, bytes);
      // Two parts are in flight: enough to keep a distant relay busy, and few to be ahead of a flag on a slow line.
      await receipts.at(-2);
    }
    await Promise.all(receipts);
  }
}
