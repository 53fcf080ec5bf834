import { css, html, LitElement, type PropertyValues, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import type { Dot } from '../../protocol/kiosk.ts';

/** One dot on a dark screen. Show it in full screen only: nowhere else is a share of the page a share of the screen. */
export class CalibrationDots extends LitElement {
  static override properties = { dot: { attribute: false } };
  static override styles = css`
    :host { position: fixed; inset: 0; background: #000; cursor: none; }
    svg { display: block; width: 100%; height: 100%; }
    .dot { fill: #fff; }
    .ring {
      fill: none; stroke: var(--accent); stroke-width: 3;
      transform-box: fill-box; transform-origin: center;
      animation: close-in 0.7s ease-out;
    }
    @keyframes close-in { from { transform: scale(4); opacity: 0.3; } }
    @media (prefers-reduced-motion) { .ring { animation: none; } }
  `;

  declare dot: Dot;
  declare label: string;
  #announced = -1;

  protected override render(): TemplateResult {
    const { index, x, y } = this.dot;
    const [cx, cy] = [`${100 * x}%`, `${100 * y}%`];
    // There is no progress bar, because anything else on the screen would draw the eyes.
    return html`${keyed(
      index,
      html`<svg role="img" aria-label=${this.label}>
        <circle class="ring" cx=${cx} cy=${cy} r="17"></circle>
        <circle class="dot" cx=${cx} cy=${cy} r="10"></circle>
        <circle cx=${cx} cy=${cy} r="2.5"></circle>
      </svg>`,
    )}`;
  }

  protected override updated(changed: PropertyValues): void {
    super.updated(changed);
    const detail = this.dot.index;
    if (detail === this.#announced) return;
    this.#announced = detail;
    requestAnimationFrame(() => this.dispatchEvent(new CustomEvent<number>('dot-shown', { detail })));
  }
}

customElements.define('calibration-dots', CalibrationDots);
