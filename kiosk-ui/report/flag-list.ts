import { html, type TemplateResult } from 'lit';
import type { Flag } from '../../protocol/flag.ts';
import { thresholdsInWords } from '../proctor/threshold-words.ts';
import { framesOf } from './lanes.ts';
import { ReportPart } from './report-part.ts';
import { clock, kindInWords } from './wording.ts';

/** Every flag with its grounds, in time order. */
export class FlagList extends ReportPart {
  #item(flag: Flag, repeat: number): TemplateResult {
    const { kind, priority, reason, start, thresholds, models } = flag;
    const end = flag.end ?? start;
    const [first, last] = framesOf(flag, this.report.fps);
    const limits = thresholdsInWords(thresholds);
    const versions = Object.values(models);
    return html`
      <li>
        <button class=${priority} aria-current=${this.frame >= first && this.frame <= last} @click=${() => this.seek(first)}>
          <span class="title">
            <strong>${kindInWords(kind)}</strong>
            <span class="priority">${priority}</span>
            <span class="when">${clock(start)} – ${clock(end)}</span>
          </span>
          <span>${reason} (${(end - start).toFixed(1)} s${repeat > 0 ? `, repeat ${repeat}` : ''})</span>
          <small>Thresholds: ${limits.join(', ') || 'none'}</small>
          <small>Models: ${versions.join(', ') || 'none'}</small>
        </button>
      </li>`;
  }

  override render(): TemplateResult {
    const { flags } = this.report;
    const seen = new Map<string, number>();
    const items = flags.map((flag) => {
      const repeat = seen.get(flag.group) ?? 0;
      seen.set(flag.group, repeat + 1);
      return this.#item(flag, repeat);
    });
    return html`
      <header><h2>Flags</h2><p>${flags.length}</p></header>
      ${flags.length > 0 ? html`<ol>${items}</ol>` : html`<p class="empty">Nothing was flagged.</p>`}
      <footer>A flag is a reason to look, not a verdict.</footer>
    `;
  }
}

customElements.define('flag-list', FlagList);
