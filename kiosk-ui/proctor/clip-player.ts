import { css, html, LitElement, type PropertyValues, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { live } from 'lit/directives/live.js';
import type { FeedFlag } from '../../protocol/feed-messages.ts';
import { baseStyles } from '../components/base-styles.ts';
import { placeholder, placeholderStyles } from '../components/placeholder.ts';
import type { Clip } from './clip-shelf.ts';
import { type Look, looksOf } from './gaze.ts';
import { gazeMap, gazeMapStyles } from './gaze-map.ts';
import { addShortcuts } from './shortcuts.ts';

const stepSeconds = 0.5;
/** A clip has ten frames a second. The video's own event comes only four times. */
const followMs = 100;

/** A flag's hidden clip beside its gaze plot, over a timeline that marks the flagged seconds and the looks away. */
export class ClipPlayer extends LitElement {
  static override properties = {
    ...{ flag: {}, clip: {}, live: {} },
    ...{ seconds: { state: true }, paused: { state: true }, failed: { state: true } },
  };
  static override styles = [
    baseStyles,
    placeholderStyles,
    gazeMapStyles,
    css`
      :host { display: grid; gap: 8px; }
      .panes { display: grid; grid-template: minmax(0, 1fr) / 9fr 5fr; gap: 8px; aspect-ratio: 2.1; }
      .pane { overflow: hidden; border: 1px solid var(--line); border-radius: var(--radius); background: var(--page); }
      .pane:only-child { grid-column: 1 / -1; }
      video { display: block; width: 100%; height: 100%; }
      .controls { display: flex; align-items: center; gap: 10px; font-size: 12px; font-variant-numeric: tabular-nums; }
      .controls button { width: 64px; padding: 0; font-size: 13px; }
      .time { min-width: 72px; text-align: right; }
      .timeline { position: relative; flex: 1; height: 30px; border-radius: 5px; background: var(--raised); }
      .timeline span { position: absolute; top: 4px; height: 13px; border-radius: 2px; background: var(--tone); }
      .timeline .away { top: 21px; height: 5px; border-radius: 0; }
      input { position: absolute; inset: 0; width: 100%; height: 100%; margin: 0; appearance: none; background: none; cursor: pointer; }
      input::-webkit-slider-thumb { width: 3px; height: 36px; border-radius: 2px; appearance: none; background: var(--text); }
      input::-moz-range-thumb { width: 3px; height: 36px; border: 0; border-radius: 2px; background: var(--text); }
      .legend { display: flex; gap: 16px; margin-left: 74px; font-size: 12px; }
      .legend span::before {
        content: ''; display: inline-block; width: 14px; height: 10px; margin-right: 6px; vertical-align: middle;
        border-radius: 2px; background: var(--tone);
      }
      .legend .away::before { height: 4px; }
    `,
  ];

  declare flag: FeedFlag;
  declare live: boolean;
  /** Once all of it has arrived. */
  declare clip: Clip | undefined;
  declare private seconds: number;
  declare private paused: boolean | undefined;
  /** The clip that would not play. */
  declare private failed: Clip | undefined;
  #looks: Look[] = [];

  constructor() {
    super();
    this.seconds = 0;
    const step = (by: number) => (): void => this.#seek((this.#video?.currentTime ?? 0) + by);
    addShortcuts(this, { p: () => this.#toggle(), ',': step(-stepSeconds), '.': step(stepSeconds) });
    let timer: number | undefined;
    this.addController({
      hostConnected: () => (timer = window.setInterval(() => this.#follow(), followMs)),
      hostDisconnected: () => clearInterval(timer),
    });
  }

  get #video(): HTMLVideoElement | null {
    return this.renderRoot.querySelector('video');
  }

  override willUpdate(changed: PropertyValues): void {
    if (changed.has('clip')) this.#looks = looksOf(this.clip?.gaze ?? []);
  }

  override render(): TemplateResult {
    const { clip, flag } = this;
    if (!flag.clip) return this.#instead(placeholder('clock', 'Waiting for the clip', this.#waitingFor(), 'neutral'));
    if (!clip) {
      const detail = this.live ? '' : 'It comes when the connection is back.';
      return this.#instead(placeholder('clock', 'Fetching the clip', detail, 'neutral'));
    }
    if (this.failed === clip) {
      return this.#instead(
        placeholder('alert', 'The clip would not play', 'Use a browser that plays H.264.', 'warning'),
      );
    }
    const video = html`<video aria-label="Hidden clip" src=${clip.url} autoplay loop playsinline .muted=${true}
      @click=${this.#toggle} @error=${() => (this.failed = clip)}></video>`;
    return html`
      <div class="panes"><div class="pane">${keyed(clip, video)}</div>${gazeMap(this.#looks, this.seconds)}</div>
      ${this.#timeline(flag.clip)}
    `;
  }

  #timeline({ start, end }: { start: number; end: number }): TemplateResult {
    const length = end - start;
    const percent = (seconds: number): number => 100 * Math.min(1, Math.max(0, seconds / length));
    // The policy forbids style attributes, so positions are set through the property.
    const band = (from: number, to: number, style = ''): TemplateResult =>
      html`<span class=${style} .style=${`left: ${percent(from)}%; right: ${100 - percent(to)}%`}></span>`;
    const [from, to] = [Math.max(0, this.flag.start - start), Math.min(end, this.flag.end ?? end) - start];
    return html`
      <div class="controls">
        <button aria-keyshortcuts="p" @click=${this.#toggle}>${this.paused ? 'Play' : 'Pause'}</button>
        <div class="timeline">
          ${band(from, to)}${this.#looks.map((look) => (look.isOff ? band(look.from, look.to, 'away warning') : ''))}
          <input type="range" aria-label="Timeline" min="0" max=${length.toFixed(1)} step="0.1" .value=${live(this.seconds.toFixed(1))}
            aria-valuetext="${this.seconds.toFixed(1)} seconds" @focus=${() => this.#seek(Number(this.seconds.toFixed(1)))}
            @input=${({ target }: { target: HTMLInputElement }) => this.#seek(target.valueAsNumber)} />
        </div>
        <span class="time muted">${this.seconds.toFixed(1)} / ${length.toFixed(1)} s</span>
      </div>
      <p class="legend muted">
        <span>Flagged, ${from.toFixed(1)} to ${to.toFixed(1)} s</span><span class="away warning">Gaze off the screen</span>
      </p>
    `;
  }

  #follow(): void {
    this.seconds = this.#video?.currentTime ?? 0;
    this.paused = this.#video?.paused;
  }

  #toggle(): void {
    // Pausing again before it has started rejects the promise.
    if (this.#video?.paused) this.#video.play().catch(() => {});
    else this.#video?.pause();
    this.#follow();
  }

  #seek(seconds: number): void {
    const video = this.#video;
    if (!video) return;
    video.pause();
    video.currentTime = Math.max(0, seconds);
    this.#follow();
  }

  #waitingFor(): string {
    if (this.flag.interrupted) return 'The seat fell silent, so the clip may never come.';
    return this.flag.end === null ? 'This is still going on.' : 'It plays here as soon as the seat has sent it.';
  }

  #instead(content: TemplateResult): TemplateResult {
    return html`<div class="panes"><div class="pane">${content}</div></div>`;
  }
}

customElements.define('clip-player', ClipPlayer);
