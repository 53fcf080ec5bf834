import { html, nothing, type TemplateResult } from 'lit';
import { createRef, ref } from 'lit/directives/ref.js';
import { button, type Send, type View } from './parts.ts';

/** What a candidate agrees to. Raise `noticeVersion` in protocol/checkin.ts with any change of meaning. */
export function noticeScreen(view: View<'notice'>, send: Send): TemplateResult {
  const { title, captureDays, atReception, clipsShowEyes } = view;
  const tick = createRef<HTMLInputElement>();
  const agree = (): unknown => send({ type: 'consent', choice: 'agreed', keepCapture: tick.value?.checked });
  return html`<main class="notice">
    <p class="muted">${title}</p>
    <h1 tabindex="-1">Before you check in</h1>
    <dl>
      <div>
        <dt>Checking who you are</dt>
        <dd>
          The camera reads your card. Software at this centre compares your face with your photo, now and about once a
          minute in the exam. Those pictures and measurements of your face are biometric data. They stay at the centre,
          encrypted, and are deleted after ${captureDays} days.
        </dd>
      </div>
      <div>
        <dt>During the exam</dt>
        <dd>
          A proctor elsewhere watches a drawn figure that moves as you do, and is not told your name or seat. If
          something looks unusual,
          ${clipsShowEyes ? 'they get a clip with your face covered but your eyes visible, and' : nothing} some seconds
          of camera video are kept, locked. Only an exam officer can open those, for a case that has been referred, and
          each opening is recorded.
        </dd>
      </div>
      <div>
        <dt>Your choice</dt>
        <dd>
          You may decline the face checks, or withdraw later, at no cost to your exam. An invigilator then checks your
          card and supervises you in person. The camera still moves the figure and looks for phones and books. Software
          never turns you away. Ask the exam office to see or erase your data.
        </dd>
      </div>
    </dl>
    <label class="tick">
      <input type="checkbox" autocomplete="off" ${ref(tick)} />
      Optional: the centre may keep a picture from this check-in with my record, and train its own face checks on it.
    </label>
    <div class="actions">
      ${button('I agree, check me in', agree, 'primary')}
      ${button('I decline the face checks', () => send({ type: 'consent', choice: 'declined' }))}
      ${button('I wear a face covering', () => send({ type: 'consent', choice: 'face-covering' }))}
      ${atReception ? nothing : button('I have a seat code', () => send({ type: 'have-code' }), 'quiet')}
    </div>
  </main>`;
}
