import { randomUUID } from 'node:crypto';
import { writeBody } from '../../protocol/checkin-bodies.ts';
import type { ClipSender, SealedSeconds } from '../clips/clip-sender.ts';
import type { HubLink } from '../link/hub-link.ts';
import type { PlainJpeg } from '../worker/messages.ts';
import type { Answer, Recheck } from './plan.ts';

/** The ring holds these frames for far longer, and a hub that is there has answered by now, which saves an encoder. */
const SEAL_AFTER_MS = 5000;
/** Some hours of re-checks. Past either, the oldest clip goes; its crops are in the outbox all the same. */
const HELD_AT_MOST = { bytes: 24 * 1024 * 1024, count: 500 };

export interface Evidence {
  readonly attempt: string;
  readonly clipKey: string;
  readonly plain: readonly PlainJpeg[];
}

interface Held {
  readonly attempt: string;
  readonly onAnswer: (answer: Answer) => void;
  readonly timer: NodeJS.Timeout;
  /** Until they are sealed. */
  unsealed: Evidence | null;
  clip: Promise<SealedSeconds | null> | null;
  bytes: number;
}

type Link = Pick<HubLink, 'submit' | 'sendSealedClip'>;

/** Sends re-checks, and holds each one's plain clip until the hub has answered, which may be after the attempt. */
export class Rechecks {
  readonly #link: Link;
  readonly #clips: Pick<ClipSender, 'seal'>;
  readonly #held = new Map<string, Held>();
  /** The hub asks again when our answer was lost. */
  #lastSent = '';

  constructor(link: Link, clips: Pick<ClipSender, 'seal'>) {
    this.#link = link;
    this.#clips = clips;
  }

  send({ crops, ...recheck }: Recheck, evidence: Evidence, onAnswer: Held['onAnswer']): void {
    const [id, { attempt }] = [randomUUID(), evidence];
    void this.#link.submit('recheck', { recheck: id, attempt, ...recheck }, writeBody('recheck', { crops }));
    const timer = setTimeout(() => this.#sealed(held), SEAL_AFTER_MS).unref();
    const unsealed = crops.length > 0 && evidence.plain.length > 0 ? evidence : null;
    const held: Held = { attempt, onAnswer, timer, unsealed, clip: null, bytes: 0 };
    this.#held.set(id, held);
    this.#makeRoom();
  }

  async hear({ recheck, ...answer }: Answer & { recheck: string }): Promise<{ clipSent: boolean }> {
    const held = this.#held.get(recheck);
    if (!held) return { clipSent: recheck === this.#lastSent };
    this.#drop(recheck);
    held.onAnswer(answer);
    if (!answer.proxyFlag) return { clipSent: false };
    this.#lastSent = recheck;
    const clip = await this.#sealed(held);
    if (clip) this.#link.sendSealedClip({ flagId: answer.proxyFlag, ...clip });
    return { clipSent: clip !== null };
  }

  /** For a candidate who withdraws their consent. */
  forget(attempt: string): void {
    for (const [id, held] of this.#held) if (held.attempt === attempt) this.#drop(id);
  }

  async #sealed(held: Held): Promise<SealedSeconds | null> {
    if (held.unsealed) held.clip = this.#clips.seal(held.unsealed.clipKey, held.unsealed.plain);
    held.unsealed = null;
    const clip = await held.clip;
    held.bytes = clip?.sealed.length ?? 0;
    return clip;
  }

  #makeRoom(): void {
    let bytes = [...this.#held.values()].reduce((sum, held) => sum + held.bytes, 0);
    for (const [id, held] of this.#held) {
      if (bytes <= HELD_AT_MOST.bytes && this.#held.size <= HELD_AT_MOST.count) return;
      bytes -= held.bytes;
      this.#drop(id);
    }
  }

  #drop(id: string): void {
    clearTimeout(this.#held.get(id)?.timer);
    this.#held.delete(id);
  }
}
