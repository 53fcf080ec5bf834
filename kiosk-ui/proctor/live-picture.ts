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
    `,
  ];

  declare pseudonym: string;
  declare frames: EventTarget;
  declare private fresh: boolean | undefined;
  #timer: number | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    this.frames.addEventListener(this.pseudonym, this.#draw);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.frames.removeEventListener(this.pseudonym, this.#draw);
  }

  readonly #draw = async (event: Event): Promise<void> => {
    const bytes = (event as MessageEvent<Uint8Array<ArrayBuffer>>).data;
    const picture = await createImageBitmap(new Blob([bytes], { type: 'image/jpeg' }));
    this.renderRoot.querySelector('canvas')?.getContext('bitmaprenderer')?.transferFromImageBitmap(picture);
    this.fresh = true;
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => (this.fresh = false), staleAfterMs);
  };

  override render(): TemplateResult {
    return html`
      <canvas role="img" aria-label="Live view of ${nameOf(this.pseudonym)}" ?hidden=${!this.fresh}
        width=${liveFrameSize.width} height=${liveFrameSize.height}></canvas>
      ${this.fresh ? nothing : placeholder('clock', 'Waiting for a picture', '', 'neutral')}
    `;
  }
}

customElements.define('live-picture', LivePicture);
