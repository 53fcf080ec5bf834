import { css, html, LitElement, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import type { FeedFlag } from '../../protocol/feed-messages.ts';
import { baseStyles } from '../components/base-styles.ts';
import { placeholder, placeholderStyles } from '../components/placeholder.ts';

/** A flag's hidden clip, above a bar that marks the flagged seconds within it. */
export class ClipPlayer extends LitElement {
  static override properties = { flag: {}, source: {}, live: {}, played: { state: true }, failed: { state: true } };
  static override styles = [
    baseStyles,
    placeholderStyles,
    css`
      :host { display: block; }
      .screen {
        width: 100%; aspect-ratio: 4 / 3; max-height: 42vh; overflow: hidden;
        border: 1px solid var(--line); border-radius: var(--radius); background: var(--page);
      }
      video { display: block; width: 100%; height: 100%; }
      .bar { position: relative; height: 6px; margin-top: 10px; border-radius: 3px; background: var(--line); }
      .bar span { position: absolute; top: 0; bottom: 0; border-radius: 3px; background: var(--tone); }
      .bar .head { top: -3px; bottom: -3px; width: 2px; background: var(--text); }
    `,
  ];

  declare flag: FeedFlag;
  declare live: boolean;
  /** The clip's address, once all of it has arrived. */
  declare source: string | undefined;
  declare private played: number | undefined;
  /** The address that would not play. */
  declare private failed: string | undefined;

  override render(): TemplateResult {
    const { source } = this;
    const { clip, start, end } = this.flag;
    if (!clip) return this.#instead(placeholder('clock', 'Waiting for the clip', this.#waitingFor(), 'neutral'));
    if (!source) {
      const detail = this.live ? '' : 'It comes when the connection is back.';
      return this.#instead(placeholder('clock', 'Fetching the clip', detail, 'neutral'));
    }
    if (this.failed === source) {
      return this.#instead(
        placeholder('alert', 'The clip would not play', 'Use a browser that plays H.264.', 'warning'),
      );
    }
    const share = (time: number): number => Math.min(1, Math.max(0, (time - clip.start) / (clip.end - clip.start)));
    const flagged = `left: ${100 * share(start)}%; right: ${100 * (1 - share(end ?? clip.end))}%`;
    const follow = ({ target }: { target: HTMLVideoElement }): void => {
      this.played = target.currentTime / target.duration;
    };
    const video = html`<video aria-label="Hidden clip" src=${source} controls autoplay loop playsinline .muted=${true}
      controlslist="nodownload" @timeupdate=${follow} @error=${() => (this.failed = source)}></video>`;
    // The policy forbids style attributes, so positions are set through the property.
    return html`
      <div class="screen">${keyed(source, video)}</div>
      <div class="bar" title="The coloured part was flagged">
        <span .style=${flagged}></span>
        <span class="head" .style=${`left: ${100 * (this.played || 0)}%`}></span>
      </div>
    `;
  }

  #waitingFor(): string {
    if (this.flag.interrupted) return 'The seat fell silent, so the clip may never come.';
    return this.flag.end === null ? 'This is still going on.' : 'It plays here as soon as the seat has sent it.';
  }

  #instead(content: TemplateResult): TemplateResult {
    return html`<div class="screen">${content}</div><div class="bar"></div>`;
  }
}

customElements.define('clip-player', ClipPlayer);
