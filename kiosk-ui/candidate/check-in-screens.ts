import { html, nothing, type TemplateResult } from 'lit';
import type { EntryState } from '../../protocol/kiosk.ts';
import { button, field, mirror, note, type Send, submitting, type View } from './parts.ts';
import { adviceWording, cardWording, cueWording } from './wording.ts';

function waysOut(send: Send): TemplateResult {
  return html`<div class="actions ways-out">
    ${button('Ask an invigilator', () => send({ type: 'help' }), 'quiet')}
    ${button('Start over', () => send({ type: 'start-over' }), 'quiet')}
  </div>`;
}

function entryForm(label: string, entry: EntryState, refusal: string, send: Send): TemplateResult {
  return html`<form @submit=${submitting(({ text }) => send({ type: 'enter', text }))}>
    ${field('text', label)}
    <button>${entry === 'asking' ? 'Checking…' : 'Continue'}</button>
    <p role="alert">${entry === 'refused' ? refusal : nothing}</p>
  </form>`;
}

export function codeScreen({ entry, hubAway }: View<'code'>, send: Send): TemplateResult {
  return html`<main class="centred">
    <h1 tabindex="-1">Type your seat code</h1>
    <p class="lead">
      ${hubAway ? 'Codes cannot be checked just now. Choose “Start over” and check in here.' : 'It was shown to you at reception.'}
    </p>
    ${entryForm('Seat code', entry, 'That code is not known, or has been used. Check it and try again.', send)}
    ${waysOut(send)}
  </main>`;
}

export function cardScreen({ advice, entry, hubAway, plainPicture }: View<'card'>, send: Send): TemplateResult {
  const tone = advice === 'clear' && !hubAway ? 'good' : 'warning';
  return html`<main class="split">
    ${mirror(plainPicture, 'card', tone, 'Your card is read at this centre. The proctor never sees it.')}
    <section>
      <h1 tabindex="-1">Hold up your card</h1>
      <p class="lead">Show its front to the camera, with your fingers clear of the number.</p>
      ${note(cardWording[hubAway ? 'hub-away' : advice], tone)}
      ${entryForm('Or scan it, or type your student number', entry, 'That number is not on the list for this exam. Check it and try again.', send)}
      ${waysOut(send)}
    </section>
  </main>`;
}

export function faceScreen({ advice, canStart, again, plainPicture }: View<'face'>, send: Send): TemplateResult {
  const tone = advice === 'well-seated' ? 'good' : 'warning';
  return html`<main class="split">
    ${mirror(plainPicture, 'face', tone, 'A few pictures of your face go to this centre. The proctor never sees them.')}
    <section>
      <h1 tabindex="-1">${again ? 'Let’s try the face check again' : 'Check your face'}</h1>
      <p class="lead">
        You will be asked five times to turn your head, or to look at a dot with your eyes alone. Come back to the middle
        after each.
      </p>
      ${note(adviceWording[advice], tone)}
      ${button('Start face check', () => send({ type: 'challenge', method: 'turn-and-look' }), 'primary', canStart)}
      <details>
        <summary>I need another way</summary>
        <p class="muted">Each also asks you to close your eyes for a moment. A screen reader says every step.</p>
        <div class="actions">
          ${button('Without turning my head', () => send({ type: 'challenge', method: 'eyes-only' }), '', canStart)}
          ${button('Without following a dot', () => send({ type: 'challenge', method: 'head-only' }), '', canStart)}
        </div>
      </details>
      ${waysOut(send)}
    </section>
  </main>`;
}

/** It fills the page, with nothing else on it to draw the eyes. */
export function challengeScreen({ cue, done, count }: View<'challenge'>): TemplateResult {
  const { title, detail } = cueWording[cue];
  return html`<main class="challenge ${cue}">
    <div class="cue">
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d=${cue === 'rest' ? 'M12 9v6M9 12h6' : cue === 'close-eyes' ? 'M4 10q8 8 16 0M12 14v3M7 13l-1.5 2.5M17 13l1.5 2.5' : 'M4 12h16M14 6l6 6-6 6'}></path>
      </svg>
      <div aria-live="assertive" aria-atomic="true"><h1 tabindex="-1">${title}</h1><p class="lead">${detail}</p></div>
      <progress aria-label="Moves made" value=${done} max=${count || 1}></progress>
    </div>
    ${cue.startsWith('look') ? html`<div class="target"></div>` : nothing}
  </main>`;
}

function admissionForm({ needsId, entry }: NonNullable<View<'invigilator'>['admission']>, send: Send): TemplateResult {
  const problems = {
    refused: 'That is not this sitting’s code.',
    locked: 'Too many wrong codes. Wait, then try again.',
  };
  const admit = submitting(({ code, studentId }) => send({ type: 'admit', code, studentId }), 'studentId');
  return html`<form class="staff" @submit=${admit}>
    <h2>For the invigilator</h2>
    <p class="muted">This seat cannot reach the hub. Check the candidate’s card, then admit them provisionally.</p>
    ${needsId ? field('studentId', 'Student number') : nothing} ${field('code', 'The sitting’s code', true)}
    <button class="primary" aria-disabled=${entry === 'locked' || entry === 'asking'}>Admit</button>
    <p role="alert">${entry === 'refused' || entry === 'locked' ? problems[entry] : nothing}</p>
  </form>`;
}

export function invigilatorScreen({ inPerson, hubAway, admission }: View<'invigilator'>, send: Send): TemplateResult {
  return html`<main class="centred">
    <h1 tabindex="-1">An invigilator will admit you</h1>
    <p class="lead">
      ${inPerson ? 'You will be supervised in person, with no face checks.' : 'This is not held against you.'}
      ${hubAway && !admission ? 'Reception is offline, so go to your seat and check in there.' : 'Raise your hand, and keep your card ready.'}
    </p>
    ${admission ? admissionForm(admission, send) : nothing}
    ${button('Start over', () => send({ type: 'start-over' }), 'quiet')}
  </main>`;
}

export function seatCodeScreen({ code, minutes }: View<'seat-code'>, send: Send): TemplateResult {
  return html`<main class="centred">
    <h1 tabindex="-1">Your seat code</h1>
    <p class="seat-code" translate="no">${code}</p>
    <p class="lead">Go to your seat, choose “I have a seat code” and type it. It works once, in the next ${minutes} minutes.</p>
    ${button('I have noted it', () => send({ type: 'start-over' }), 'primary')}
  </main>`;
}
