import { html, nothing, type TemplateResult } from 'lit';
import { PaintedPart, themeColour } from './report-part.ts';

const ASPECT = 4 / 3;
/** The plot's width in boundaries: enough for every frame, until the screen gets too small to read. */
const ROOM = { least: 1.7, most: 3.2 };
/** The screen sits above the middle, because the keyboard and desk lie below it. */
const SCREEN_AT = 0.42;
/** Gaze beyond the plot is pinned this far inside its edge. */
const EDGE = 0.012;

type Place = readonly [x: number, y: number];

/** Where the candidate looked on every frame, with the screen and the boundary to scale. */
export class GazePlot extends PaintedPart {
  /** The plot's size in screen units. */
  #span = { across: 0, down: 0 };

  protected override willUpdate(): void {
    if (this.hasUpdated) return;
    const { boundary, screen, signals } = this.report;
    const downPerAcross = screen.widthCm / screen.heightCm / ASPECT;
    const reach = (values: (number | null)[]): number =>
      values.reduce<number>((farthest, value) => Math.max(farthest, Math.abs((value ?? 0.5) - 0.5)), 0);
    const needed = Math.max(reach(signals.gazeX) / 0.5, reach(signals.gazeY) / SCREEN_AT / downPerAcross);
    const width = boundary.right - boundary.left;
    const across = width * Math.max(ROOM.least, Math.min(ROOM.most, (1.05 * needed) / width));
    this.#span = { across, down: across * downPerAcross };
  }

  /** From screen units to shares of the plot. */
  #place(x: number, y: number): Place {
    const pin = (share: number): number => Math.max(EDGE, Math.min(1 - EDGE, share));
    return [pin(0.5 + (x - 0.5) / this.#span.across), pin(SCREEN_AT + (y - 0.5) / this.#span.down)];
  }

  #gazeAt(frame: number): Place | null {
    const [x, y] = [this.report.signals.gazeX[frame], this.report.signals.gazeY[frame]];
    return x === null || y === null ? null : this.#place(x, y);
  }

  #box(left: number, top: number, right: number, bottom: number): string {
    const [[x, y], [farX, farY]] = [this.#place(left, top), this.#place(right, bottom)];
    return `inset: ${100 * y}% ${100 * (1 - farX)}% ${100 * (1 - farY)}% ${100 * x}%`;
  }

  protected override paint(pen: CanvasRenderingContext2D, width: number, height: number): void {
    const colours = [themeColour('accent'), themeColour('warning')];
    const radius = this.frameCount > 3000 ? 1.2 : 2.2;
    // Fainter with more frames, so that an hour shows where gaze dwelt rather than one blot.
    pen.globalAlpha = Math.max(0.12, Math.min(0.8, 9 / Math.sqrt(this.frameCount)));
    for (const [frame, anomalous] of this.report.signals.gazeAnomaly.entries()) {
      const place = this.#gazeAt(frame);
      if (!place) continue;
      pen.fillStyle = colours[anomalous ?? 0];
      pen.beginPath();
      pen.arc(place[0] * width, place[1] * height, radius, 0, 2 * Math.PI);
      pen.fill();
    }
  }

  #seekNearest({ offsetX, offsetY }: MouseEvent): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    let nearest = { frame: this.frame, pixels: Infinity };
    for (let frame = 0; frame < this.frameCount; frame++) {
      const place = this.#gazeAt(frame);
      const pixels = place ? Math.hypot(place[0] * width - offsetX, place[1] * height - offsetY) : Infinity;
      if (pixels < nearest.pixels) nearest = { frame, pixels };
    }
    this.seek(nearest.frame);
  }

  override render(): TemplateResult {
    const { left, top, right, bottom, desk } = this.report.boundary;
    const now = this.#gazeAt(this.frame);
    return html`
      <header>
        <h2>Gaze, as they see the screen</h2>
        <p><i class="key accent"></i>normal <i class="key warning"></i>anomalous</p>
      </header>
      <div class="plot" role="img" aria-label="Gaze on every frame, with the screen and the boundary around it">
        <div class="keyboard" style=${this.#box(left, bottom, right, desk)}><span>keyboard</span></div>
        <div class="boundary" style=${this.#box(left, top, right, bottom)}><span>boundary</span></div>
        <div class="screen" style=${this.#box(0, 0, 1, 1)}><span>screen</span></div>
        <canvas @click=${this.#seekNearest}></canvas>
        ${now ? html`<i class="marker" style="left: ${100 * now[0]}%; top: ${100 * now[1]}%"></i>` : nothing}
      </div>
      <footer>As the candidate sees it. ${this.report.gazeBasis}.</footer>
    `;
  }
}

customElements.define('gaze-plot', GazePlot);
