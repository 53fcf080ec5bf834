import type { HidingMode } from '../../protocol/rules.ts';
import type { SealedClip } from '../../protocol/sealing.ts';
import type { HubLink } from '../link/hub-link.ts';
import { ANALYSIS_FPS, PLAIN_FPS, type PlainJpeg } from '../worker/messages.ts';
import { type MarkedJpeg, traceOf } from './gaze-trace.ts';
import { encodeVideo, sealVideo } from './video-writer.ts';

export type SealedSeconds = Omit<SealedClip, 'flagId'>;
type Link = Pick<HubLink, 'sendClip' | 'sendSealedClip' | 'submit'>;

function spanOf(frames: readonly { t: number }[], fps: number): { start: number; end: number } {
  return { start: frames[0].t, end: frames[frames.length - 1].t + 1 / fps };
}

/** Encodes a seat's clips one at a time, since each encoder takes tens of megabytes, and hands them to the outbox. */
export class ClipSender {
  readonly #link: Link;
  readonly #log: (line: string) => void;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(link: Link, log: (line: string) => void) {
    this.#link = link;
    this.#log = log;
  }

  /** Resolves once every clip so far has been dealt with. */
  async idle(): Promise<void> {
    await this.#queue;
  }

  sendHidden(flagId: string, mode: HidingMode, frames: readonly MarkedJpeg[]): void {
    void this.#inTurn(flagId, async () => {
      const mp4 = await encodeVideo(frames, ANALYSIS_FPS);
      await this.#link.sendClip({ flagId, mode, ...spanOf(frames, ANALYSIS_FPS), gaze: traceOf(frames), mp4 });
    });
  }

  /** False when it could not be encoded. */
  async sendPlain(flagId: string, clipKey: string, frames: readonly PlainJpeg[]): Promise<boolean> {
    const work = async (): Promise<void> => this.#link.sendSealedClip({ flagId, ...(await sealed(clipKey, frames)) });
    return (await this.#inTurn(flagId, work)) !== null;
  }

  /** For seconds that no flag has claimed yet. */
  seal(clipKey: string, frames: readonly PlainJpeg[]): Promise<SealedSeconds | null> {
    return this.#inTurn(null, () => sealed(clipKey, frames));
  }

  #inTurn<Result>(flagId: string | null, work: () => Promise<Result>): Promise<Result | null> {
    const result = this.#queue.then(work).catch(async ({ message }: Error) => {
      this.#log(`A clip could not be made: ${message}`);
      if (flagId) await this.#link.submit('clips-lost', { flags: [flagId], cause: 'not-encoded' });
      return null;
    });
    this.#queue = result;
    return result;
  }
}

async function sealed(clipKey: string, frames: readonly PlainJpeg[]): Promise<SealedSeconds> {
  return { ...spanOf(frames, PLAIN_FPS), sealed: await sealVideo(clipKey, frames, PLAIN_FPS) };
}
