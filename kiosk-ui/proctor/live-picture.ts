import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { liveFrameSize } from '../../protocol/seat-messages.ts';
import { baseStyles } from '../components/base-styles.ts';
import { placeholder, placeholderStyles } from '../components/placeholder.ts';
import { staleAfterMs } from './live-feed.ts';
import { nameOf } from './words.ts';

/** A candidate's latest frame. It is taken down when frames stop, so that a still never passes for calm. */
export class LivePicture extends LitElement {
  static override properties = { fresh: { state: true } };
  static override styles = [
    baseStyles,
    placeholderStyles,
    css`
      :host, canvas:not([hidden]) { display: block; width: 100%; height: 100%; }
      .placeholder { padding: 4px; }
      .placeholder strong { font-size: 13px; }
      /* A small tile has its flag's button over the foot of the picture. */
      @container (max-width: 180px) {
        .placeholder { padding-bottom: 20px; }
        .placeholder svg { display: none; }
        .placeholder strong { color: var(--muted); font-size: 11px; font-weight: 400; }
      }
    `,
  ];

  declare pseudonym: string;
  declare frames: EventTarget;
  declare private fresh: boolean | undefined;
  /** Frames for a tile that is scrolled out of sight are not decoded until it comes back. */
  #inView = false;
  #undrawn: { bytes: Uint8Array<ArrayBuffer>; staleAtMs: number } | undefined;
  #isDecoding = false;
  #timer: number | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    this.frames.addEventListener(this.pseudonym, this.#take);
    this.#watcher.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.frames.removeEventListener(this.pseudonym, this.#take);
    this.#watcher.disconnect();
  }

  readonly #watcher = new IntersectionObserver((changes) => {
    this.#inView = changes[changes.length - 1].isIntersecting;
    void this.#draw();
  });

  readonly #take = (event: Event): void => {
    const staleAtMs = performance.now() + staleAfterMs;
    this.#undrawn = { bytes: (event as MessageEvent<Uint8Array<ArrayBuffer>>).data, staleAtMs };
    if (!this.#inView) this.#takeDownAt(staleAtMs);
    void this.#draw();
  };

  /** One frame at a time, and then the latest: a slow computer shows fewer, and never falls ever further behind. */
  async #draw(): Promise<void> {
    const frame = this.#undrawn;
    if (!frame || !this.#inView || this.#isDecoding) return;
    this.#undrawn = undefined;
    this.#isDecoding = true;
    const picture = await createImageBitmap(new Blob([frame.bytes], { type: 'image/jpeg' })).catch(() => null);
    this.#isDecoding = false;
    if (picture && performance.now() < frame.staleAtMs) {
      this.#paint(picture);
      this.#takeDownAt(frame.staleAtMs);
    }
    picture?.close();
    void this.#draw();
  }

  #paint(picture: ImageBitmap): void {
    // A canvas kept in main memory needs no texture on the graphics card.
    const pen = this.renderRoot.querySelector('canvas')?.getContext('2d', { alpha: false, willReadFrequently: true });
    if (!pen) return;
    if (pen.canvas.width !== picture.width) Object.assign(pen.canvas, { width: picture.width, height: picture.height });
    pen.drawImage(picture, 0, 0);
    this.fresh = true;
  }

  #takeDownAt(staleAtMs: number): void {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => (this.fresh = false), staleAtMs - performance.now());
  }

  override render(): TemplateResult {
    return html`
      <canvas role="img" aria-label="Live view of ${nameOf(this.pseudonym)}" ?hidden=${!this.fresh}
        width=${liveFrameSize.width} height=${liveFrameSize.height}></canvas>
      ${this.fresh ? nothing : placeholder('clock', 'Waiting for a picture', '', 'neutral')}
    `;
  }
}

customElements.define('live-picture', LivePicture);
