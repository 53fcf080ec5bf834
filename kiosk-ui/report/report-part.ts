import { LitElement, type PropertyDeclarations } from 'lit';
import type { Report } from '../../protocol/report.ts';

/** A part of the report that follows the frame on show. */
export class ReportPart extends LitElement {
  static override properties: PropertyDeclarations = { frame: { attribute: false } };
  declare report: Report;
  declare frame: number;

  /** The report is one page with one style sheet. */
  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  protected get frameCount(): number {
    return this.report.faults.length;
  }

  /** Asks the page to show another frame. */
  protected seek(frame: number): void {
    const detail = Math.max(0, Math.min(this.frameCount - 1, Math.round(frame)));
    this.dispatchEvent(new CustomEvent('seek', { detail, bubbles: true }));
  }
}

/** A part that paints on its canvas, again whenever that changes size. */
export abstract class PaintedPart extends ReportPart {
  readonly #resizes = new ResizeObserver(() => this.repaint());

  protected abstract paint(pen: CanvasRenderingContext2D, width: number, height: number): void;

  protected get canvas(): HTMLCanvasElement {
    return this.querySelector('canvas') as HTMLCanvasElement;
  }

  protected repaint(): void {
    const { canvas } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
    pen.scale(devicePixelRatio, devicePixelRatio);
    this.paint(pen, width, height);
  }

  protected override firstUpdated(): void {
    this.#resizes.observe(this.canvas);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#resizes.disconnect();
  }
}

/** A colour of the theme, for a canvas. */
export function themeColour(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
