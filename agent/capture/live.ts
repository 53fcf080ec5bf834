import { setTimeout as sleep } from 'node:timers/promises';
import { readSeatClock } from '../../protocol/clock.ts';
import { UserError } from '../../protocol/user-error.ts';
import type { RawFrame } from '../../vision/frame.ts';
import type { FrameSource } from './frames.ts';
import type { Lent } from './pixel-pool.ts';

/** Once a frame is this many intervals old, a newer one must be on its way. */
const STALE_INTERVALS = 1.5;
/** A backlog drains far faster than real time. If none has drained by now, the input itself runs late. */
const CATCH_UP_SECONDS = 0.25;
/** A network camera may take several seconds to reach its first key frame; past this it is taken to be dead. */
const SILENCE_SECONDS = 15;

/** Seconds since 1970, on a clock that never steps back and that all of a seat's processes share. */
export function liveClock(): number {
  return readSeatClock().at;
}

/** Plays a recording, whose `t` counts from its start, as a camera would: in real time from the first read. */
export function playLive(recording: FrameSource, fps: number): FrameSource {
  return new LiveSource(recording, fps, null);
}

/** Follows a device that sets its own pace. Resolves once it has given a frame. */
export async function followLive(
  device: FrameSource,
  fps: number,
  name: string,
  silenceSeconds = SILENCE_SECONDS,
): Promise<FrameSource> {
  const source = new LiveSource(device, fps, { name, silenceSeconds });
  await source.firstFrame();
  return source;
}

interface Device {
  readonly name: string;
  readonly silenceSeconds: number;
}

/** Holds only the newest frame, so a slow reader sees the present and never a queue. */
class LiveSource implements FrameSource {
  dropped = 0;
  readonly expectedFrames?: number;
  readonly #input: FrameSource;
  readonly #fps: number;
  readonly #device: Device | null;
  readonly #closing = new AbortController();
  /** The live clock's reading at the input's time zero. */
  #origin = Number.POSITIVE_INFINITY;
  #newest: { readonly frame: RawFrame & Lent; readonly due: number } | null = null;
  #pumping?: Promise<void>;
  #ended = false;
  #failure: unknown;
  #wake?: () => void;

  constructor(input: FrameSource, fps: number, device: Device | null) {
    this.#input = input;
    this.#fps = fps;
    this.#device = device;
    this.expectedFrames = input.expectedFrames;
  }

  async firstFrame(): Promise<void> {
    try {
      await this.#awaitFrame();
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<RawFrame> {
    let previous: number | undefined;
    try {
      for (;;) {
        await this.#awaitFrame();
        // Inference blocks the event loop, so what arrived meanwhile is still waiting in the input's pipe.
        const caughtUp = await this.#until(() => this.#lateness() * this.#fps < STALE_INTERVALS, CATCH_UP_SECONDS);
        if (!this.#newest || this.#closing.signal.aborted) return;
        if (!caughtUp) this.#origin = liveClock() - this.#newest.frame.t;
        const { frame, due } = this.#newest;
        this.#newest = null;
        if (previous !== undefined) this.dropped += Math.max(0, Math.round((frame.t - previous) * this.#fps) - 1);
        previous = frame.t;
        yield { ...frame, t: due };
      }
    } finally {
      await this.close();
    }
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.#end();
    await this.#input.close();
  }

  async #pump(): Promise<void> {
    try {
      for await (const frame of this.#input) {
        if (this.#device || this.#origin === Number.POSITIVE_INFINITY) {
          this.#origin = Math.min(this.#origin, liveClock() - frame.t);
        }
        const due = this.#origin + frame.t;
        // Even an overdue frame yields to the event loop, or an input that never waits would starve the reader.
        await sleep(Math.max(0, due - liveClock()) * 1000, undefined, { signal: this.#closing.signal });
        // Nobody has seen the frame that this one replaces.
        this.#newest?.frame.giveBack?.();
        this.#newest = { frame, due };
        this.#wake?.();
      }
    } catch (error) {
      if (!this.#closing.signal.aborted) this.#failure = error;
    }
    this.#end();
  }

  #end(): void {
    this.#ended = true;
    this.#wake?.();
  }

  #lateness(): number {
    return liveClock() - (this.#newest?.due ?? 0);
  }

  async #awaitFrame(): Promise<void> {
    this.#pumping ??= this.#pump();
    if (!(await this.#until(() => this.#newest !== null, this.#device?.silenceSeconds))) {
      const { name, silenceSeconds } = this.#device as Device;
      throw new UserError(`${name} gave no picture for ${silenceSeconds} s. Check its power and its cable.`);
    }
    if (!this.#newest && this.#failure) throw this.#failure;
  }

  /** Waits for the condition or the input's end. False if the time ran out first. */
  async #until(condition: () => boolean, seconds?: number): Promise<boolean> {
    if (this.#ended || condition()) return true;
    let timer: NodeJS.Timeout | undefined;
    const met = await new Promise<boolean>((resolve) => {
      if (seconds !== undefined) timer = setTimeout(resolve, seconds * 1000, false);
      this.#wake = () => {
        if (this.#ended || condition()) resolve(true);
      };
    });
    clearTimeout(timer);
    return met;
  }
}
