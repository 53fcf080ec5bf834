import type { PhotoProblem, ReadFace } from '../../vision/identity/photo-reader.ts';
import type { OwnModel } from '../../vision/identity/recogniser.ts';
import { Child, ChildFailure } from './child.ts';

/** `busy` and `failed` say nothing about the photo: ask again later. */
export type Rejection = PhotoProblem | 'too-large' | 'busy' | 'failed';
export type EmbeddingRequest = { model: OwnModel | undefined } | { photo: Uint8Array };
export type EmbeddingReply = ReadFace | PhotoProblem | null;

export const PHOTO_BYTES_AT_MOST = 100 * 2 ** 20;
/** Three crops from each of 200 seats: about half a minute's work. */
const QUEUE_AT_MOST = { photos: 600, bytes: 8 * PHOTO_BYTES_AT_MOST };
/** The largest photo, or loading the models, on a machine that is swamped. */
const HANG_SECONDS = 60;
/** Saves some 60 MB, most of it holes that loading the models leaves and glibc would keep. */
const LEAN = {
  execArgv: ['--max-semi-space-size=2'],
  env: { MALLOC_ARENA_MAX: '1', MALLOC_MMAP_THRESHOLD_: `${2 * 2 ** 20}`, MALLOC_TOP_PAD_: `${16 * 2 ** 20}` },
};

export function isFace(result: ReadFace | Rejection): result is ReadFace {
  return typeof result !== 'string';
}

/** Embeds photos and seats' crops in turn, in a child process, so that no photo can block or crash the hub. */
export class EmbeddingService {
  readonly #child = new Child<EmbeddingRequest, EmbeddingReply>('embedding-worker.js', HANG_SECONDS, LEAN);
  readonly #model: OwnModel | undefined;
  readonly #waiting = { photos: 0, bytes: 0 };
  #last: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(model?: OwnModel) {
    this.#model = model;
  }

  /** Of the child, while there is one. */
  get pid(): number | undefined {
    return this.#child.pid;
  }

  /** Loads the models ahead of the first photo. Throws a `ChildFailure` that says why if they do not load. */
  start(): Promise<void> {
    return this.#inTurn(() => this.#load());
  }

  /** Never throws. */
  async read(photo: Uint8Array): Promise<ReadFace | Rejection> {
    const waiting = this.#waiting;
    if (photo.length > PHOTO_BYTES_AT_MOST) return 'too-large';
    if (waiting.photos >= QUEUE_AT_MOST.photos || waiting.bytes + photo.length > QUEUE_AT_MOST.bytes) return 'busy';
    waiting.photos++;
    waiting.bytes += photo.length;
    const attempt = async (): Promise<EmbeddingReply> => {
      await this.#load();
      return this.#child.ask({ photo });
    };
    // A second try, in a new process, because the first may have died of something other than this photo.
    const reply = await this.#inTurn(() => attempt().catch(attempt)).catch(() => null);
    waiting.photos--;
    waiting.bytes -= photo.length;
    return reply ?? 'failed';
  }

  /** Photos that still wait are answered `failed`. */
  close(): void {
    this.#closed = true;
    this.#child.stop();
  }

  async #load(): Promise<void> {
    if (!this.#closed && this.pid === undefined) await this.#child.ask({ model: this.#model });
    if (this.#closed) throw new ChildFailure('it was closed');
  }

  #inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.#last.then(task);
    this.#last = result.catch(() => undefined);
    return result;
  }
}
