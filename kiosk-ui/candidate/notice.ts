import { html, nothing, type TemplateResult } from 'lit';
import { createRef, ref } from 'lit/directives/ref.js';
import { button, type Stage, type View } from './parts.ts';

export function noticeScreen(view: View<'notice'>, { words: { notice }, send }: Stage): TemplateResult {
  const { title, captureDays, atReception, clipsShowEyes } = view;
  const tick = createRef<HTMLInputElement>();
  const agree = (): unknown => send({ type: 'consent', choice: 'agreed', keepCapture: tick.value?.checked });
  const parts = [notice.identity(captureDays), notice.during(clipsShowEyes), notice.choice];
  return html`<main class="notice">
    <p class="muted">${title}</p>
    <h1 tabindex="-1">${notice.title}</h1>
    <dl>${parts.map(({ title, detail }) => html`<div><dt>${title}</dt><dd>${detail}</dd></div>`)}</dl>
    <label class="tick"><input type="checkbox" autocomplete="off" ${ref(tick)} />${notice.keepCapture}</label>
    <div class="actions">
      ${button(notice.agree, agree, 'primary')}
      ${button(notice.decline, () => send({ type: 'consent', choice: 'declined' }))}
      ${button(notice.covering, () => send({ type: 'consent', choice: 'face-covering' }))}
      ${atReception ? nothing : button(notice.haveCode, () => send({ type: 'have-code' }), 'quiet')}
    </div>
  </main>`;
}
