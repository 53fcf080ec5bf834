import { html, type PropertyValues, type TemplateResult } from 'lit';
import { LANE_PIXELS, type Lane, lanesOf } from './lanes.ts';
import { paintLane, type View } from './paint-lane.ts';
import { PaintedPart } from './report-part.ts';
import { clock } from './wording.ts';

const ZOOM_STEP = 3;
const FEWEST_FRAMES_IN_VIEW = 30;
const TICK_SECONDS = [0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];
const MOST_TICKS = 10;

/** Every signal against time. Click, drag or use the arrow keys to seek. */
export class SignalTimeline extends PaintedPart {
  static override properties = { view: { state: true } };
  declare view: View;
  #lanes: Lane[] = [];

  protected override willUpdate(): void {
    if (!this.hasUpdated) {
      this.#lanes = lanesOf(this.report);
      this.view = { first: 0, count: this.frameCount };
    }
    const { first, count } = this.view;
    if (this.frame < first || this.frame >= first + count) this.#show(count);
  }

  protected override updated(changed: PropertyValues): void {
    if (changed.has('view')) this.repaint();
  }

  protected override paint(pen: CanvasRenderingContext2D, width: number): void {
    for (const lane of this.#lanes) {
      paintLane(pen, lane, this.view, width);
      pen.translate(0, LANE_PIXELS[lane.style]);
    }
  }

  /** Shows that many frames around the current one. */
  #show(frames: number): void {
    const count = Math.min(this.frameCount, Math.max(FEWEST_FRAMES_IN_VIEW, Math.round(frames)));
    this.view = { count, first: Math.max(0, Math.min(this.frameCount - count, this.frame - Math.floor(count / 2))) };
  }

  #percentAt(frame: number): number {
    return (100 * (frame - this.view.first)) / this.view.count;
  }

  #point(event: PointerEvent): void {
    if (event.buttons !== 1) return;
    const { left, width } = this.canvas.getBoundingClientRect();
    this.seek(this.view.first + Math.floor(((event.clientX - left) / width) * this.view.count));
  }

  #press(event: KeyboardEvent): void {
    const page = this.view.count / 10;
    const steps = { ArrowLeft: -1, ArrowRight: 1, PageDown: -page, PageUp: page, Home: -Infinity, End: Infinity };
    if (!(event.key in steps)) return;
    event.preventDefault();
    this.seek(this.frame + steps[event.key as keyof typeof steps]);
  }

  #ticks(): TemplateResult[] {
    const { fps } = this.report;
    const [start, span] = [this.view.first / fps, this.view.count / fps];
    const step = TICK_SECONDS.find((seconds) => span / seconds <= MOST_TICKS) ?? span / MOST_TICKS;
    return Array.from({ length: MOST_TICKS + 1 }, (_, index) => (Math.ceil(start / step) + index) * step)
      .filter((t) => t < start + 0.96 * span)
      .map((t) => html`<span style="left: ${this.#percentAt(t * fps)}%">${clock(t, step < 1 ? 1 : 0)}</span>`);
  }

  override render(): TemplateResult {
    const { frame, frameCount, view } = this;
    const now = clock(frame / this.report.fps);
    const height = this.#lanes.reduce((sum, lane) => sum + LANE_PIXELS[lane.style], 0);
    return html`
      <header>
        <h2>Timeline</h2>
        <p>Click or drag to seek. Dashed lines are the limits.</p>
        <button ?disabled=${view.count <= FEWEST_FRAMES_IN_VIEW} @click=${() => this.#show(view.count / ZOOM_STEP)}>
          Zoom in
        </button>
        <button ?disabled=${view.count === frameCount} @click=${() => this.#show(view.count * ZOOM_STEP)}>
          Zoom out
        </button>
      </header>
      <div class="chart">
        <strong class="now">${now}</strong>
        <div class="ticks" aria-hidden="true">${this.#ticks()}</div>
        <dl>
          ${this.#lanes.map(
            (lane) => html`
              <div class=${lane.opensGroup ? 'opens-group' : ''} style="height: ${LANE_PIXELS[lane.style]}px">
                <dt>${lane.label}</dt>
                <dd>${lane.reading(frame)}</dd>
              </div>`,
          )}
        </dl>
        <div
          class="lanes" role="slider" tabindex="0" aria-label="Time" aria-valuetext=${now}
          aria-valuemin="0" aria-valuemax=${frameCount - 1} aria-valuenow=${frame}
          @pointerdown=${this.#point} @pointermove=${this.#point} @keydown=${this.#press}
        >
          <canvas style="height: ${height}px"></canvas>
          <i class="cursor" style="left: ${this.#percentAt(frame + 0.5)}%"></i>
        </div>
      </div>
    `;
  }
}

customElements.define('signal-timeline', SignalTimeline);
