import type { CardReader, CardView } from '../../vision/card/card-reader.ts';
import type { RawFrame } from '../../vision/frame.ts';
import { plainJpegOf } from './camera-pixels.ts';
import type { CheckInSight, SendReport } from './messages.ts';

/** Looking for print costs several frames' time, and a hand takes longer than this to bring a card up. */
const LOOK_SECONDS = 0.3;
/** Leaves the card's portrait about as large as a face crop. */
const CARD_PIXELS = 856;

/** Reads one frame's card after another, beside the preview, for as long as readings are wanted. */
export class CardWatch {
  readonly #reader: CardReader;
  readonly #wanted: () => boolean;
  readonly #send: SendReport;
  #latest: { t: number; view: CardView } | undefined;
  #lastRead: CardView | undefined;
  #reading = false;

  constructor(reader: CardReader, wanted: () => boolean, send: SendReport) {
    this.#reader = reader;
    this.#wanted = wanted;
    this.#send = send;
  }

  async see(frame: RawFrame): Promise<CheckInSight> {
    if (!this.#latest || (!this.#reading && frame.t - this.#latest.t >= LOOK_SECONDS)) {
      this.#latest = { t: frame.t, view: this.#reader.look(frame) };
      void this.#read(this.#latest.view);
    }
    return { type: 'card-sight', advice: this.#latest.view.state, plainJpeg: await plainJpegOf(frame) };
  }

  /** Whether the frame just seen is the one that is being read. */
  holds({ t }: RawFrame): boolean {
    return this.#latest?.t === t;
  }

  /** The card that was last read, seen square on. */
  async picture(): Promise<Buffer | null> {
    const card = this.#lastRead?.picture();
    return card ? plainJpegOf(card, CARD_PIXELS) : null;
  }

  async #read(view: CardView): Promise<void> {
    this.#reading = true;
    for await (const reading of view.readings()) {
      if (!this.#wanted()) break;
      this.#lastRead = view;
      await this.#send({ type: 'card-reading', reading });
    }
    this.#reading = false;
  }
}
