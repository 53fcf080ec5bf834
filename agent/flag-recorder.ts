import type { Flag } from '../protocol/flag.ts';
import type { HidingMode } from '../protocol/rules.ts';
import { ClipCutter, type Cut } from './clips/clip-cutter.ts';
import type { ClipSender } from './clips/clip-sender.ts';
import type { MarkedJpeg } from './clips/gaze-trace.ts';
import type { HubLink } from './link/hub-link.ts';
import type { PlainJpeg } from './worker/messages.ts';

export interface Moment {
  readonly t: number;
  readonly flags: readonly Flag[];
  readonly hidden?: MarkedJpeg;
  readonly plain?: PlainJpeg;
}

/** How a sitting wants its clips. */
interface ClipTerms {
  readonly mode: HidingMode;
  readonly clipKey: string;
}

/** Sends flags, each with a hidden and a sealed clip. It lives outside the worker, so that all outlast a crash. */
export class FlagRecorder {
  readonly #link: Pick<HubLink, 'sendFlag'>;
  readonly #clips: ClipSender;
  readonly #hidden = new ClipCutter<MarkedJpeg>();
  readonly #plain = new ClipCutter<PlainJpeg>();
  readonly #open = new Map<string, Flag>();
  #latest: { t: number; terms: ClipTerms } | undefined;

  constructor(link: Pick<HubLink, 'sendFlag'>, clips: ClipSender) {
    this.#link = link;
    this.#clips = clips;
  }

  record({ t, flags, hidden, plain }: Moment, terms: ClipTerms): void {
    this.#latest = { t, terms };
    for (const flag of flags) {
      if (flag.end === null) this.#open.set(flag.id, flag);
      else this.#open.delete(flag.id);
      this.#link.sendFlag(flag);
    }
    this.#send(this.#hidden.step(t, hidden ?? null, flags), this.#plain.step(t, plain ?? null, flags), terms);
  }

  plainBetween(from: number, until: number): PlainJpeg[] {
    return this.#plain.between(from, until);
  }

  /** Sends those seconds as both clips of a flag. True once the sealed one is in the outbox. */
  async sendBetween(flagId: string, from: number, until: number): Promise<boolean> {
    const [hidden, plain] = [this.#hidden.between(from, until), this.#plain.between(from, until)];
    if (!this.#latest || hidden.length === 0 || plain.length === 0) return false;
    const { mode, clipKey } = this.#latest.terms;
    this.#clips.sendHidden(flagId, mode, hidden);
    return this.#clips.sendPlain(flagId, clipKey, plain);
  }

  /** Ends the open flags where sight of them ended. Resolves once every clip so far is in the outbox. */
  breakOff(): Promise<void> {
    if (this.#latest) {
      const { t, terms } = this.#latest;
      this.record(
        { t, flags: [...this.#open.values()].map((flag) => ({ ...flag, end: Math.max(flag.start, t) })) },
        terms,
      );
      this.#send(this.#hidden.finish(), this.#plain.finish(), terms);
    }
    return this.#clips.idle();
  }

  /** A proctor is waiting for the hidden clip, so it goes first. */
  #send(hidden: readonly Cut<MarkedJpeg>[], plain: readonly Cut<PlainJpeg>[], { mode, clipKey }: ClipTerms): void {
    for (const { flagId, frames } of hidden) this.#clips.sendHidden(flagId, mode, frames);
    for (const { flagId, frames } of plain) void this.#clips.sendPlain(flagId, clipKey, frames);
  }
}
