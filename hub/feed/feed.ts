import { EventEmitter } from 'node:events';
import type { FeedFlag, Wall, WallCandidate } from '../../protocol/feed-messages.ts';
import { feedRoot } from '../../protocol/topics.ts';
import type { Sitting } from '../api.ts';
import type { StoredFlag } from '../store/flags.ts';
import { cleanJpeg } from './clean-jpeg.ts';
import { publicFlag } from './public-flag.ts';

/** The proctors' broker, as far as the feed needs it. */
export interface Publisher {
  publish(topic: string, payload: Buffer, options: { retain: boolean }): void;
}

export type FeedEvent =
  { type: 'wall'; wall: Wall } | { type: 'flag'; flag: FeedFlag } | { type: 'frame'; pseudonym: string; jpeg: Buffer };

/** The one way out to proctors. Each message is built anew from named fields; none is passed on as it came. */
export class Feed {
  readonly #centre: string;
  readonly #publisher: Publisher;
  readonly #watchers = new EventEmitter<Record<string, [FeedEvent]>>().setMaxListeners(0);

  constructor(centre: string, publisher: Publisher) {
    this.#centre = centre;
    this.#publisher = publisher;
  }

  wall(sitting: Sitting, candidates: WallCandidate[]): void {
    const wall: Wall = {
      title: sitting.title,
      hiding: sitting.hiding,
      paperAllowed: sitting.paperAllowed,
      clipsOnly: false,
      at: Date.now() / 1000,
      candidates: candidates
        .map(({ pseudonym, state, cause, calibration }) => ({ pseudonym, state, cause, calibration }))
        .sort((a, b) => (a.pseudonym < b.pseudonym ? -1 : 1)),
    };
    this.#send(sitting.id, 'wall', Buffer.from(JSON.stringify(wall)), { type: 'wall', wall });
  }

  flags(flags: StoredFlag[]): void {
    for (const stored of flags) {
      const flag = publicFlag(stored);
      const path = `flags/${flag.pseudonym}/${flag.id}`;
      this.#send(stored.sitting, path, Buffer.from(JSON.stringify(flag)), { type: 'flag', flag });
    }
  }

  /** False when it was not fit to show. */
  frame(sitting: string, pseudonym: string, sent: Buffer): boolean {
    const jpeg = cleanJpeg(sent);
    if (jpeg) this.#send(sitting, `frames/${pseudonym}`, jpeg, { type: 'frame', pseudonym, jpeg });
    return jpeg !== null;
  }

  /** For the proctor page, which gets just what MQTT clients do. Returns the way to stop. */
  watch(sitting: string, listener: (event: FeedEvent) => void): () => void {
    this.#watchers.on(sitting, listener);
    return () => this.#watchers.off(sitting, listener);
  }

  #send(sitting: string, path: string, payload: Buffer, event: FeedEvent): void {
    // A retained frame would show a dead seat as alive.
    this.#publisher.publish(`${feedRoot(this.#centre, sitting)}/${path}`, payload, { retain: event.type !== 'frame' });
    this.#watchers.emit(sitting, event);
  }
}
