import { html, nothing, type TemplateResult } from 'lit';
import type { EntryState } from '../../protocol/kiosk.ts';
import { button, field, mirror, note, type Stage, submitting, toneOfAdvice, type View } from './parts.ts';
import type { Words } from './words/en.ts';

function waysOut({ words, send }: Stage): TemplateResult {
  return html`<div class="actions ways-out">
    ${button(words.askInvigilator, () => send({ type: 'help' }), 'quiet')}
    ${button(words.startOver, () => send({ type: 'start-over' }), 'quiet')}
  </div>`;
}

function entryForm(
  { label, refused }: Words['code' | 'card'],
  entry: EntryState,
  { words, send }: Stage,
): TemplateResult {
  return html`<form @submit=${submitting(({ text }) => send({ type: 'enter', text }))}>
    ${field('text', label)}
    <button>${entry === 'asking' ? words.checking : words.continue}</button>
    <p role="alert">${entry === 'refused' ? refused : nothing}</p>
  </form>`;
}

export function codeScreen({ entry, hubAway }: View<'code'>, stage: Stage): TemplateResult {
  const { code } = stage.words;
  return html`<main class="centred">
    <h1 tabindex="-1">${code.title}</h1>
    <p class="lead">${hubAway ? code.hubAway : code.detail}</p>
    ${entryForm(code, entry, stage)}
    ${waysOut(stage)}
  </main>`;
}

export function cardScreen({ advice, entry, hubAway, plainPicture }: View<'card'>, stage: Stage): TemplateResult {
  const { card } = stage.words;
  const tone = hubAway ? 'warning' : toneOfAdvice(advice);
  return html`<main class="split">
    ${mirror(plainPicture, 'card', tone, card.caption, stage.words)}
    <section>
      <h1 tabindex="-1">${card.title}</h1>
      <p class="lead">${card.detail}</p>
      ${note(card.advice[hubAway ? 'hub-away' : advice], tone)}
      ${entryForm(card, entry, stage)}
      ${waysOut(stage)}
    </section>
  </main>`;
}

export function faceScreen({ advice, canStart, again, plainPicture }: View<'face'>, stage: Stage): TemplateResult {
  const { words, send } = stage;
  const { face } = words;
  const tone = toneOfAdvice(advice);
  return html`<main class="split">
    ${mirror(plainPicture, 'face', tone, face.caption, words)}
    <section>
      <h1 tabindex="-1">${again ? face.again : face.title}</h1>
      <p class="lead">${face.detail}</p>
      ${note(words.advice[advice], tone)}
      ${button(face.start, () => send({ type: 'challenge', method: 'turn-and-look' }), 'primary', canStart)}
      <details>
        <summary>${face.otherWays.title}</summary>
        <p class="muted">${face.otherWays.detail}</p>
        <div class="actions">
          ${button(face.eyesOnly, () => send({ type: 'challenge', method: 'eyes-only' }), '', canStart)}
          ${button(face.headOnly, () => send({ type: 'challenge', method: 'head-only' }), '', canStart)}
        </div>
      </details>
      ${waysOut(stage)}
    </section>
  </main>`;
}

/** It fills the page, with nothing else on it to draw the eyes. */
export function challengeScreen({ cue, done, count }: View<'challenge'>, { words }: Stage): TemplateResult {
  const { title, detail } = words.cues[cue];
  return html`<main class="challenge ${cue}">
    <div class="cue">
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d=${cue === 'rest' ? 'M12 9v6M9 12h6' : cue === 'close-eyes' ? 'M4 10q8 8 16 0M12 14v3M7 13l-1.5 2.5M17 13l1.5 2.5' : 'M4 12h16M14 6l6 6-6 6'}></path>
      </svg>
      <div aria-live="assertive" aria-atomic="true"><h1 tabindex="-1">${title}</h1><p class="lead">${detail}</p></div>
      <progress aria-label=${words.face.progress} value=${done} max=${count || 1}></progress>
    </div>
    ${cue.startsWith('look') ? html`<div class="target"></div>` : nothing}
  </main>`;
}

function admissionForm(
  { needsId, entry }: NonNullable<View<'invigilator'>['admission']>,
  stage: Stage,
): TemplateResult {
  const { invigilator } = stage.words;
  const admit = submitting(({ code, studentId }) => stage.send({ type: 'admit', code, studentId }), 'studentId');
  return html`<form class="staff" @submit=${admit}>
    <h2>${invigilator.form.title}</h2>
    <p class="muted">${invigilator.form.detail}</p>
    ${needsId ? field('studentId', invigilator.studentId) : nothing} ${field('code', invigilator.code, true)}
    <button class="primary" aria-disabled=${entry === 'locked' || entry === 'asking'}>${invigilator.admit}</button>
    <p role="alert">${entry === 'refused' || entry === 'locked' ? invigilator[entry] : nothing}</p>
  </form>`;
}

export function invigilatorScreen({ inPerson, hubAway, admission }: View<'invigilator'>, stage: Stage): TemplateResult {
  const { words, send } = stage;
  const { invigilator } = words;
  return html`<main class="centred">
    <h1 tabindex="-1">${invigilator.title}</h1>
    <p class="lead">
      ${inPerson ? invigilator.inPerson : invigilator.noBlame}
      ${hubAway && !admission ? invigilator.receptionOffline : invigilator.detail}
    </p>
    ${admission ? admissionForm(admission, stage) : nothing}
    ${button(words.startOver, () => send({ type: 'start-over' }), 'quiet')}
  </main>`;
}

export function seatCodeScreen({ code, minutes }: View<'seat-code'>, { words, send }: Stage): TemplateResult {
  return html`<main class="centred">
    <h1 tabindex="-1">${words.seatCode.title}</h1>
    <p class="seat-code" translate="no">${code}</p>
    <p class="lead">${words.seatCode.detail(minutes)}</p>
    ${button(words.seatCode.noted, () => send({ type: 'start-over' }), 'primary')}
  </main>`;
}
