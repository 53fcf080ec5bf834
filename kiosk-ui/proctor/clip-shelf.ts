import type { FeedFlag } from '../../protocol/feed-messages.ts';
import type { GazeTrace } from '../../protocol/gaze-trace.ts';

export interface Clip {
  url: string;
  bytes: number;
  gaze: GazeTrace;
}

/** Some hundreds of avatar clips. One that has been let go is asked for again when it is opened. */
const maxBytes = 64 * 1024 * 1024;
/** A clip is asked for again after this long without a part of it. */
const patienceMs = 3000;

/** The hub may replace a clip by a longer one, which has to be fetched afresh. */
const keyOf = ({ id, clip }: FeedFlag): string => `${id}/${clip?.start}/${clip?.end}`;

/** Puts clips together from their parts, and keeps the latest in memory. Nothing goes to disk. */
export class ClipShelf {
  readonly #clips = new Map<string, Clip>();
  /** The hub sends one clip at a time. */
  #arriving: { id: string; parts: Uint8Array<ArrayBuffer>[] } | undefined;
  /** A clip's trace comes just before its first part. */
  #trace: { id: string; gaze: GazeTrace } | undefined;
  #asked: { key: string; atMs: number } | undefined;

  get(flag: FeedFlag): Clip | undefined {
    return this.#clips.get(keyOf(flag));
  }

  takeGaze(id: string, gaze: GazeTrace): void {
    this.#trace = { id, gaze };
  }

  /** Whether it is time to ask the hub for this clip. If so, it counts as asked for. */
  isDue(flag: FeedFlag, nowMs: number): boolean {
    const key = keyOf(flag);
    if (!flag.clip || this.#clips.has(key)) return false;
    if (this.#asked?.key === key && nowMs - this.#asked.atMs < patienceMs) return false;
    this.#asked = { key, atMs: nowMs };
    return true;
  }

  /** True when the part completes a clip. */
  take(flag: FeedFlag, part: number, parts: number, bytes: Uint8Array<ArrayBuffer>, nowMs: number): boolean {
    if (part === 1) this.#arriving = { id: flag.id, parts: [] };
    if (this.#arriving?.id !== flag.id || this.#arriving.parts.length + 1 !== part) return false;
    this.#arriving.parts.push(bytes);
    if (this.#asked?.key === keyOf(flag)) this.#asked.atMs = nowMs;
    if (part < parts || this.get(flag)) return false;
    const mp4 = new Blob(this.#arriving.parts, { type: 'video/mp4' });
    const gaze = this.#trace?.id === flag.id ? this.#trace.gaze : [];
    this.#clips.set(keyOf(flag), { url: URL.createObjectURL(mp4), bytes: mp4.size, gaze });
    let total = [...this.#clips.values()].reduce((sum, clip) => sum + clip.bytes, 0);
    for (const [key, clip] of this.#clips) {
      if (total <= maxBytes || key === this.#asked?.key) continue;
      total -= clip.bytes;
      this.drop(key);
    }
    return true;
  }

  /** Lets go of a flag's clips or, with no id, of all. */
  drop(id = ''): void {
    for (const [key, { url }] of this.#clips) {
      if (!key.startsWith(id)) continue;
      URL.revokeObjectURL(url);
      this.#clips.delete(key);
    }
  }
}
