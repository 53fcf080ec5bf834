import { html, nothing, type TemplateResult } from 'lit';
import type { ExamView } from '../../protocol/kiosk.ts';
import { icon } from '../components/icons.ts';
import { button, type Stage } from './parts.ts';

/** What is shown instead of the exam during a pause, on the kiosk and over the exam's own site alike. */
export function coverScreen(
  cover: NonNullable<ExamView['cover']>,
  exam: ExamView,
  { words, send }: Stage,
): TemplateResult {
  const { title, detail } = words.covers[cover];
  const resume = (): unknown => send({ type: 'resume' });
  return html`<main class="centred">
    <div class="mark accent">${icon(cover === 'recheck' ? 'logo' : 'clock', 36)}</div>
    <h1 tabindex="-1">${title}</h1>
    <p class="lead">${detail}</p>
    ${cover === 'recheck' ? nothing : html`<p class="muted">${words.bar.ownTimer}</p>`}
    ${exam.canResume ? html`<p role="alert">${words.covers.stranded}</p>${button(words.covers.resume, resume)}` : nothing}
  </main>`;
}
