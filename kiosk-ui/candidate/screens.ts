import { html, nothing, type TemplateResult } from 'lit';
import type { CalibrationGrade } from '../../protocol/calibration.ts';
import { graceMinutes } from '../../protocol/exam.ts';
import type { ExamView } from '../../protocol/kiosk.ts';
import { icon } from '../components/icons.ts';
import { permitted } from './bar-panels.ts';
import { button, mirror, note, picture, type Stage, toneOfAdvice, type View } from './parts.ts';
import type { Message } from './words/en.ts';

const toneOf = (grade: CalibrationGrade): string => (grade === 'good' || grade === 'fair' ? 'good' : 'warning');

export interface Calibrating {
  start(): void;
  readonly fullScreenRefused: boolean;
}

export function seatingScreen(
  view: View<'seating'>,
  stage: Stage,
  { start, fullScreenRefused }: Calibrating,
): TemplateResult {
  const { words, send } = stage;
  const { seating } = words;
  const tone = toneOfAdvice(view.advice);
  const { title, detail } = view.setback ? seating[view.setback] : seating;
  return html`<main class="split">
    ${mirror(view.plainPicture, 'face', tone, seating.caption, words)}
    <section>
      <h1 tabindex="-1">${title}</h1>
      <p class="lead">${detail}</p>
      ${note(words.advice[view.advice], tone)}
      <p class="muted">${seating.next}</p>
      <div class="actions">
        ${button(seating.start, start, 'primary', view.canStart)}
        ${view.exam?.canOpen ? button(words.ready.return, () => openExam(view, stage)) : nothing}
      </div>
      ${fullScreenRefused ? html`<p role="alert">${seating.fullScreenRefused}</p>` : nothing}
      <details>
        <summary>${seating.cannot.title}</summary>
        <p class="muted">${seating.cannot.detail}</p>
        ${button(seating.skip, () => send({ type: 'skip-calibration' }))}
      </details>
    </section>
  </main>`;
}

export function resultScreen({ grade, errorCm, language }: View<'result'>, { words, send }: Stage): TemplateResult {
  const { title, detail } = words.grades[grade];
  const tone = toneOf(grade);
  const cm = errorCm?.toLocaleString(language, { maximumFractionDigits: 1 });
  return html`<main class="centred">
    <div class="mark ${tone}">${icon(tone === 'good' ? 'check' : 'alert', 36)}</div>
    <h1 tabindex="-1">${title}</h1>
    <p class="lead">${detail}</p>
    ${cm ? html`<p class="muted">${words.seating.error(cm)}</p>` : nothing}
    ${button(words.continue, () => send({ type: 'continue' }), 'primary')}
  </main>`;
}

/** The extension shows the exam once the seat tells it to. The other window gets no handle on this one. */
function openExam({ exam, hasExtension }: View<'seating' | 'ready'>, { send }: Stage): void {
  if (!hasExtension && exam?.url) window.open(exam.url, '_blank', 'popup,noopener,noreferrer,width=1100,height=700');
  send({ type: 'open-exam' });
}

function wayIn(view: View<'ready'>, exam: ExamView, stage: Stage): TemplateResult {
  const { ready } = stage.words;
  if (!exam.url) return html`<p class="lead">${ready.noSite}</p>`;
  const hint = !exam.canOpen ? ready.notYet : view.hasExtension ? '' : ready.otherWindow;
  return html`<div class="way-in">
    ${button(exam.entered ? ready.return : ready.open, () => openExam(view, stage), 'primary', exam.canOpen)}
    ${exam.siteDown ? html`<p role="alert">${ready.siteDown}</p>` : html`<p class="muted" role="status">${hint}</p>`}
  </div>`;
}

export function readyScreen(view: View<'ready'>, stage: Stage): TemplateResult {
  const { grade, identity, clipsShowEyes, avatarPicture, exam } = view;
  const { words } = stage;
  const inPerson = identity === 'in-person';
  return html`<main class="split even">
    <figure>
      <div class="picture">${picture(avatarPicture, words.ready.avatar, words)}</div>
      <figcaption>${words.ready.caption}</figcaption>
    </figure>
    <section>
      <div>
        <p class="muted">${exam?.title}</p>
        <h1 tabindex="-1">${words.ready.title}</h1>
      </div>
      <p><span class="badge ${inPerson ? 'accent' : toneOf(grade)}">${inPerson ? words.ready.inPerson : words.grades[grade].label}</span></p>
      <ul class="facts">
        ${exam && !exam.hasBegun ? html`<li>${exam.url ? words.ready.untilOpened(graceMinutes) : words.ready.untilStarted}</li>` : nothing}
        <li>${words.ready.clips(inPerson, clipsShowEyes)}</li>
        ${exam?.url ? html`<li>${words.bar.ownTimer}</li>` : nothing}
        ${exam ? html`<li><strong>${words.bar.permitted}</strong> ${permitted(exam, words)}</li>` : nothing}
      </ul>
      ${exam ? wayIn(view, exam, stage) : nothing}
    </section>
  </main>`;
}

export function farewellScreen(view: View<'farewell'>, { words, send }: Stage): TemplateResult {
  const { title, detail } = view.why === 'moved' ? words.farewell.moved(view.seat) : words.farewell[view.why];
  const [tone, shape] = view.why === 'finished' ? (['good', 'check'] as const) : (['accent', 'door'] as const);
  return html`<main class="centred">
    <div class="mark ${tone}">${icon(shape, 36)}</div>
    <h1 tabindex="-1">${title}</h1>
    <p class="lead">${detail}</p>
    ${view.hasExtension ? nothing : html`<p class="muted">${words.farewell.closeWindow}</p>`}
    ${button(words.bar.close, () => send({ type: 'continue' }))}
  </main>`;
}

export function waitingScreen({ title, detail }: Message, isFault: boolean): TemplateResult {
  return html`<main class="centred">
    <div class="mark ${isFault ? 'warning' : 'accent'}">${icon(isFault ? 'alert' : 'logo', 36)}</div>
    <h1 tabindex="-1">${title}</h1>
    <p class="lead">${detail}</p>
  </main>`;
}
