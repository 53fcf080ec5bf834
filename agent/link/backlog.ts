import { statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Delivery, Outbox } from '../../protocol/outbox.ts';

/** Most urgent first. An amendment is a submission that starts or changes the attempt to which the rest belong. */
const lanes = ['amendment', 'flag', 'submission', 'clip'] as const;
export type Lane = (typeof lanes)[number];

/** Clips leave this much of the disk to flags and check-ins. */
const reservedBytes = 64 * 1024 * 1024;
/** Some dozens of clips, and little enough for a small box. */
const unsavedClipBytesAtMost = 16 * 1024 * 1024;

export interface BacklogEvents {
  onProblem(message: string): void;
  /** Neither disk nor memory had room for it. */
  onClipShed(payload: Buffer): void;
}

/** What a seat has yet to deliver. It lies in the outbox, and in memory for as long as the disk will not take it. */
export class Backlog {
  readonly #folder: string;
  readonly #outbox: Outbox<Lane>;
  readonly #events: BacklogEvents;
  /** Each lane's ids, in the order of sending. Kept here, since a full disk refuses a deletion too. */
  readonly #waiting = Object.fromEntries(lanes.map((lane) => [lane, new Set<string>()])) as Record<Lane, Set<string>>;
  readonly #unsaved = new Map<string, Delivery<Lane>>();
  readonly #undeleted = new Set<string>();
  #isShortOfDisk = false;

  constructor(file: string, events: BacklogEvents) {
    this.#folder = dirname(file);
    this.#outbox = new Outbox(file, lanes);
    this.#events = events;
    for (const { id, channel } of this.#outbox.list()) this.#waiting[channel].add(id);
  }

  get size(): number {
    return lanes.reduce((sum, lane) => sum + this.#waiting[lane].size, 0);
  }

  add(delivery: Delivery<Lane>): void {
    this.#waiting[delivery.channel].add(delivery.id);
    this.#unsaved.set(delivery.id, delivery);
    this.save();
    this.#shedClips();
  }

  /** The first of the most urgent lane that has any. */
  next(): { id: string; lane: Lane } | undefined {
    for (const lane of lanes) for (const id of this.#waiting[lane]) return { id, lane };
    return undefined;
  }

  idsIn(lane: Lane): string[] {
    return [...this.#waiting[lane]];
  }

  payloadOf(id: string): Buffer {
    return this.#unsaved.get(id)?.payload ?? this.#outbox.payloadOf(id) ?? Buffer.alloc(0);
  }

  /** Moves it behind the others of its lane, so that one which keeps failing holds none of them back. */
  postpone(id: string, lane: Lane): void {
    if (this.#waiting[lane].delete(id)) this.#waiting[lane].add(id);
  }

  /** False when it had left already. */
  remove(id: string): boolean {
    if (!lanes.some((lane) => this.#waiting[lane].delete(id))) return false;
    if (!this.#unsaved.delete(id)) this.#undeleted.add(id);
    this.save();
    return true;
  }

  /** Brings the outbox up to date, as far as the disk allows. Call it every few seconds. */
  save(): void {
    const unsaved = [...this.#unsaved.values()];
    const others = unsaved.filter(({ channel }) => channel !== 'clip');
    const fault = [
      this.#attempt(() => this.#write(others)),
      this.#attempt(() => this.#erase()),
      this.#attempt(() => this.#writeClips(unsaved.filter(({ channel }) => channel === 'clip'))),
    ].find(Boolean);
    if (fault && !this.#isShortOfDisk) {
      this.#events.onProblem(
        `The disk under ${this.#folder} is full (${fault}), so a restart would lose evidence. Free some room.`,
      );
    }
    this.#isShortOfDisk = fault !== undefined;
  }

  close(): void {
    this.save();
    this.#outbox.close();
  }

  /** Gives the fault, if there was one. */
  #attempt(work: () => void): string | undefined {
    try {
      work();
      return undefined;
    } catch (error) {
      return (error as Error).message;
    }
  }

  #write(deliveries: Delivery<Lane>[]): void {
    if (deliveries.length > 0) this.#outbox.add(...deliveries);
    for (const { id } of deliveries) this.#unsaved.delete(id);
  }

  #erase(): void {
    if (this.#undeleted.size > 0) this.#outbox.remove(...this.#undeleted);
    this.#undeleted.clear();
  }

  #writeClips(clips: Delivery<Lane>[]): void {
    for (const clip of clips) {
      const { bavail, bsize } = statfsSync(this.#folder);
      if (bavail * bsize < reservedBytes + clip.payload.length) throw new Error('no room for clips');
      this.#write([clip]);
    }
  }

  #shedClips(): void {
    const clips = [...this.#unsaved.values()].filter(({ channel }) => channel === 'clip');
    let bytes = clips.reduce((sum, { payload }) => sum + payload.length, 0);
    for (const { id, payload } of clips) {
      if (bytes <= unsavedClipBytesAtMost) return;
      bytes -= payload.length;
      this.remove(id);
      this.#events.onClipShed(payload);
    }
  }
}
