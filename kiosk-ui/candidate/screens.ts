import { html, nothing, type TemplateResult } from 'lit';
import { button, mirror, note, picture, type Send, type View } from './parts.ts';
import { adviceWording, gradeWording, type Message, setbackWording } from './wording.ts';

export function seatingScreen(
  view: View<'seating'>,
  send: Send,
  start: () => void,
  fullScreenRefused: boolean,
): TemplateResult {
  const tone = view.advice === 'well-seated' ? 'good' : 'warning';
  const { title, detail } = view.setback
    ? setbackWording[view.setback]
    : { title: 'Get comfortable', detail: 'Sit the way you will during the exam, with your face in the outline.' };
  return html`<main class="split">
    ${mirror(view.plainPicture, 'face', tone, 'The proctor never sees this picture.')}
    <section>
      <h1 tabindex="-1">${title}</h1>
      <p class="lead">${detail}</p>
      ${note(adviceWording[view.advice], tone)}
      <p class="muted">
        Next, the screen goes dark and 25 dots appear one after another. Look at each until it moves on. It takes
        about 40 seconds.
      </p>
      ${button('Start calibration', start, 'primary', view.canStart)}
      ${fullScreenRefused ? html`<p role="alert">The browser refused full screen. Ask the invigilator.</p>` : nothing}
      ${view.identity === 'rechecked' ? withdrawal(send) : nothing}
    </section>
  </main>`;
}

export function resultScreen({ grade, errorCm }: View<'result'>, proceed: () => void): TemplateResult {
  const { title, detail, tone } = gradeWording[grade];
  return html`<main class="centred">
    <svg class="mark ${tone}" viewBox="0 0 24 24" aria-hidden="true">
      <path d=${tone === 'good' ? 'M7 12.5l3.3 3.3L17 9' : 'M12 7.5v.01M12 11.5v5'}></path>
    </svg>
    <h1 tabindex="-1">${title}</h1>
    <p class="lead">${detail}</p>
    ${errorCm === null ? nothing : html`<p class="muted">It was ${errorCm.toFixed(1)} cm from the dots on average.</p>`}
    ${button('Continue', proceed, 'primary')}
  </main>`;
}

function withdrawal(send: Send): TemplateResult {
  return html`<details>
    <summary>Withdraw from the face checks</summary>
    <p class="muted">
      The checks stop at once, and the pictures taken for them are deleted. An invigilator will supervise you in person
      for the rest of the exam.
    </p>
    ${button('Withdraw my consent', () => send({ type: 'withdraw' }))}
  </details>`;
}

export function readyScreen(view: View<'ready'>, send: Send): TemplateResult {
  const { grade, monitored, identity, clipsShowEyes, avatarPicture } = view;
  const inPerson = identity === 'in-person';
  const { label, tone } = inPerson ? { label: 'Supervised in person', tone: 'accent' } : gradeWording[grade];
  return html`<main class="split">
    <figure>
      <div class="picture">${picture(avatarPicture, 'The drawn figure that stands for you')}</div>
      <figcaption>What the proctor sees of you, live.</figcaption>
    </figure>
    <section>
      <h1 tabindex="-1">You are ready</h1>
      <p role="status">
        <span class="badge ${monitored ? 'good' : 'danger'}">
          ${monitored ? 'Monitoring' : 'Not monitored: tell the invigilator'}
        </span>
        <span class="badge ${tone}">${label}</span>
      </p>
      <ul>
        <li>The proctor watches a drawn figure that moves as you do, and is not told your name or seat.</li>
        <li>
          If something looks unusual, such as ${inPerson ? 'a phone' : 'a long look away'}, the proctor gets a short clip
          ${clipsShowEyes ? 'from the camera, with your face covered but your eyes visible.' : 'of the same figure.'}
        </li>
        <li>
          ${inPerson ? 'Your face is not checked, and where you look raises nothing.' : 'Blinks and a brief glance away are normal.'}
          A person, never the software, decides what a clip means.
        </li>
      </ul>
      ${identity === 'rechecked' ? withdrawal(send) : nothing}
    </section>
  </main>`;
}

export function waitingScreen({ title, detail }: Message): TemplateResult {
  return html`<main class="centred">
    <h1 tabindex="-1">${title}</h1>
    <p class="lead">${detail}</p>
  </main>`;
}
