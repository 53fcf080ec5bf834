import { html, nothing, type TemplateResult } from 'lit';
import './flag-list.ts';
import './gaze-plot.ts';
import './hidden-player.ts';
import './signal-timeline.ts';
import { ReportPart } from './report-part.ts';
import { clock } from './wording.ts';

const CM_PER_INCH = 2.54;

/** The whole page. It owns the frame on show, which its parts follow and ask to change. */
export class AnalysisReport extends ReportPart {
  /** Made once, because its figures take a pass over every frame. */
  #heading?: TemplateResult;

  constructor() {
    super();
    this.frame = 0;
  }

  #facts(): [name: string, value: string][] {
    const { signals, fps, screen, paperAllowed } = this.report;
    const share = (values: readonly (number | null)[], counts: (value: number | null) => boolean): string =>
      `${((100 * values.filter(counts).length) / this.frameCount).toFixed(1)}%`;
    return [
      ['Length', `${clock(this.frameCount / fps)} at ${fps} fps`],
      ['Face found', share(signals.yaw, (yaw) => yaw !== null)],
      ['Anomalous frames', share(signals.combinedAnomaly, Boolean)],
      ['Screen', `${Number((Math.hypot(screen.widthCm, screen.heightCm) / CM_PER_INCH).toFixed(1))} in`],
      ['Paper', paperAllowed ? 'allowed' : 'not allowed'],
    ];
  }

  override render(): TemplateResult {
    const { report, frame } = this;
    this.#heading ??= html`
      <header class="masthead">
        <div><p>Invigil analysis</p><h1>${report.input}</h1></div>
        <dl>${this.#facts().map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>
      </header>
      ${report.hidingWarning ? html`<p class="hiding-warning" role="note">${report.hidingWarning}</p>` : nothing}`;
    return html`
      ${this.#heading}
      <main @seek=${({ detail }: CustomEvent<number>) => (this.frame = detail)}>
        <div class="pictures">
          <hidden-player class="card" .report=${report} .frame=${frame}></hidden-player>
          <gaze-plot class="card" .report=${report} .frame=${frame}></gaze-plot>
        </div>
        <div class="findings">
          <flag-list class="card" .report=${report} .frame=${frame}></flag-list>
          <signal-timeline class="card" .report=${report} .frame=${frame}></signal-timeline>
        </div>
      </main>
    `;
  }
}

customElements.define('analysis-report', AnalysisReport);
