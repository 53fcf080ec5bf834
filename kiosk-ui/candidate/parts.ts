import { html, nothing, type TemplateResult } from 'lit';
import type { KioskAction, Language, PageView } from '../../protocol/kiosk.ts';
import { icon } from '../components/icons.ts';
import type { Message, Words } from './words/en.ts';
import { wordsIn } from './words/languages.ts';

export type View<Step extends PageView['step']> = Extract<PageView, { step: Step }>;
export type Send = (action: KioskAction) => unknown;

/** What every screen needs besides its view. */
export interface Stage {
  readonly words: Words;
  readonly send: Send;
}

export function picture(jpeg: string | null, description: string, words: Words): TemplateResult {
  return jpeg
    ? html`<img alt=${description} src="data:image/jpeg;base64,${jpeg}" />`
    : html`<p>${icon('cameraOff', 32)}${words.noPicture}</p>`;
}

/** The camera as a mirror, with the outline of what is to be shown. */
export function mirror(
  jpeg: string | null,
  outline: 'face' | 'card',
  tone: string,
  caption: string,
  words: Words,
): TemplateResult {
  return html`<figure>
    <div class="picture mirrored ${tone}">
      ${picture(jpeg, words.mirror, words)} ${jpeg ? html`<div class="outline ${outline}"></div>` : nothing}
    </div>
    <figcaption>${caption}</figcaption>
  </figure>`;
}

/** A camera that is still starting is nothing for the candidate to mend. */
export function toneOfAdvice(advice: string): string {
  return advice === 'well-seated' || advice === 'clear' ? 'good' : advice === 'starting' ? 'neutral' : 'warning';
}

export function note({ title, detail }: Message, tone: string): TemplateResult {
  return html`<div class="note ${tone}" role="status"><strong>${title}</strong><span>${detail}</span></div>`;
}

/** While it is not `ready` it stays in the tab order, so a screen reader can find it. */
export function button(label: string, press: () => unknown, style = '', ready = true): TemplateResult {
  return html`<button type="button" class=${style} aria-disabled=${!ready} @click=${ready ? press : nothing}>${label}</button>`;
}

/** Each other language, by its own name. */
export function languageSwitch(current: Language, send: Send): TemplateResult[] {
  return (Object.keys(wordsIn) as Language[])
    .filter((language) => language !== current)
    .map(
      (language) =>
        html`<button class="quiet" lang=${language} @click=${() => send({ type: 'language', language })}>${wordsIn[language].languageName}</button>`,
    );
}

/** The browser must neither remember nor offer what an earlier candidate typed. */
export function field(name: string, label: string, secret = false): TemplateResult {
  return html`<label>${label}
    <input name=${name} class=${secret ? 'secret' : ''} required maxlength="64" autocomplete="off" spellcheck="false" />
  </label>`;
}

/** A handler for a form. Fields other than `keep` are emptied, so that a scanner's next try does not add to the last. */
export function submitting(take: (values: Record<string, string>) => unknown, keep = ''): (event: SubmitEvent) => void {
  return (event) => {
    event.preventDefault();
    const inputs = [...(event.currentTarget as HTMLFormElement).querySelectorAll('input')];
    take(Object.fromEntries(inputs.map(({ name, value }) => [name, value])));
    for (const input of inputs) if (input.name !== keep) input.value = '';
  };
}
