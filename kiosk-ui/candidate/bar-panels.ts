import { html, nothing, type TemplateResult } from 'lit';
import type { ExamMessage } from '../../protocol/exam.ts';
import type { ExamView, Language } from '../../protocol/kiosk.ts';
import { button, languageSwitch, type Stage } from './parts.ts';
import type { Words } from './words/en.ts';

export type Panel = 'messages' | 'more' | 'withdraw' | 'finish';

export interface PanelStage extends Stage {
  readonly language: Language;
  /** Null closes the panel. */
  show(panel: Panel | null): void;
  /** Only over the exam's site, where the bar may hide something. */
  readonly moveBar?: () => void;
}

export function permitted({ materials, paperAllowed }: ExamView, { bar }: Words): TemplateResult {
  const names = [...(paperAllowed ? (['paper'] as const) : []), ...materials].map((name) => bar.materials[name]);
  return html`<span class="badges">${(names.length > 0 ? names : [bar.nothingPermitted]).map((name) => html`<span class="badge">${name}</span> `)}</span>`;
}

export function textOf(message: ExamMessage, { bar }: Words): string {
  if ('text' in message) return message.text;
  return message.minutes > 0 ? bar.timeAdded(message.minutes) : bar.timeTakenBack(-message.minutes);
}

function messagesPanel({ messages }: ExamView, { words, language, show }: PanelStage): TemplateResult {
  const { bar } = words;
  const time = (at: number): string => new Date(at * 1000).toLocaleTimeString(language, { timeStyle: 'short' });
  return html`<h2 id="panel-title">${bar.messages}</h2>
    ${
      messages.length === 0
        ? html`<p class="muted">${bar.noMessages}</p>`
        : html`<ul tabindex="0" aria-labelledby="panel-title">
            ${messages.toReversed().map((each) => html`<li><span class="muted">${time(each.at)} · ${bar.to[each.to]}</span><p>${textOf(each, words)}</p></li>`)}
          </ul>`
    }
    <div class="choices">${button(bar.close, () => show(null))}</div>`;
}

function morePanel(exam: ExamView, stage: PanelStage): TemplateResult {
  const { words, language, show, moveBar } = stage;
  const { bar } = words;
  return html`<h2 id="panel-title">${exam.title || bar.about}</h2>
    <div><h3>${bar.time}</h3><p class="muted">${bar.ownTimer}</p></div>
    <div><h3>${bar.permitted}</h3>${permitted(exam, words)}</div>
    <div class="options">
      ${languageSwitch(language, stage.send)} ${moveBar ? button(bar.moveBar, moveBar) : nothing}
      ${exam.identity === 'rechecked' ? button(bar.withdrawal.title, () => show('withdraw')) : nothing}
    </div>
    <div class="choices">${button(bar.close, () => show(null))}</div>`;
}

/** The harmless choice comes first, so it has the focus and a stray Enter does nothing. */
function confirmation(
  panel: 'withdraw' | 'finish',
  { attempt }: ExamView,
  { words: { bar }, send, show }: PanelStage,
): TemplateResult {
  const [{ title, detail }, label] =
    panel === 'finish' ? [bar.finishing, bar.confirmFinish] : [bar.withdrawal, bar.withdraw];
  const confirm = (): void => {
    send(panel === 'finish' ? { type: 'finish', attempt } : { type: 'withdraw' });
    show(null);
  };
  return html`<h2 id="panel-title">${title}</h2>
    <p>${detail}</p>
    <div class="choices">${button(bar.cancel, () => show(null))} ${button(label, confirm, 'primary')}</div>`;
}

export function panelOf(panel: Panel, exam: ExamView, stage: PanelStage): TemplateResult {
  if (panel === 'messages') return messagesPanel(exam, stage);
  return panel === 'more' ? morePanel(exam, stage) : confirmation(panel, exam, stage);
}
