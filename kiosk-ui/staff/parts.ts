import { html, nothing, type TemplateResult } from 'lit';
import { icon } from '../components/icons.ts';

export type Tone = 'good' | 'warning' | 'danger' | 'technical' | 'accent' | 'neutral';
/** A form's fields by name. A box that is not ticked is absent. */
export type Fields = Record<string, string>;

const moment = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'medium' });

export const when = (ms: number): TemplateResult => html`<time>${moment.format(ms)}</time>`;
export const tag = (text: string, tone: Tone): TemplateResult => html`<span class="badge ${tone}">${text}</span>`;
/** `clip-opened` reads as "Clip opened". */
export const sentence = (name: string): string =>
  name.replaceAll('-', ' ').replace(/^./, (first) => first.toUpperCase());
export const count = (number: number, one: string, many = `${one}s`): string =>
  `${number.toLocaleString('en-GB')} ${number === 1 ? one : many}`;
/** A2 comes before A10. */
export const seatOrder = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });
export const fieldsOf = (form: EventTarget | null): Fields =>
  Object.fromEntries(new FormData(form as HTMLFormElement)) as Fields;

export function notice(text: string | null | undefined, tone: Tone = 'danger'): TemplateResult | typeof nothing {
  return text ? html`<p class="notice ${tone}" role="alert">${icon('alert')}${text}</p>` : nothing;
}

export function button(text: string, onClick: (event: Event) => unknown, kind = ''): TemplateResult {
  return html`<button type="button" class=${kind} @click=${onClick}>${text}</button>`;
}

export const linkButton = (text: string, href: string): TemplateResult =>
  html`<a class="button" href=${href}>${text}</a>`;

/** A titled card, with its buttons at the top right. */
export function section(title: unknown, buttons: unknown[], ...content: unknown[]): TemplateResult {
  return html`<section class="card stack"><div class="row"><h2>${title}</h2>${buttons.filter(Boolean)}</div>${content}</section>`;
}

export function figures(...entries: [label: string, value: number | string][]): TemplateResult {
  return html`<dl class="figures">${entries.map(
    ([label, value]) => html`<div><dt>${label}</dt><dd>${value.toLocaleString('en-GB')}</dd></div>`,
  )}</dl>`;
}

export function searchBox(onSearch: (text: string) => unknown): TemplateResult {
  return html`<input type="search" aria-label="Search" placeholder="Name or student number"
    @input=${({ target }: Event) => onSearch((target as HTMLInputElement).value)} />`;
}

export const actions = (...buttons: unknown[]): TemplateResult =>
  html`<div class="row">${buttons.filter(Boolean)}</div>`;

export function field(label: string, name: string, type = 'text', value: string | number = ''): TemplateResult {
  return html`<label>${label}<input name=${name} type=${type} value=${value} required autocomplete="off" /></label>`;
}

export const optionalField = (label: string, name: string): TemplateResult =>
  html`<label>${label}<input name=${name} autocomplete="off" /></label>`;

export const fileField = (label: string, accept: string): TemplateResult =>
  html`<label>${label}<input name="file" type="file" accept=${accept} required /></label>`;

/** Several boxes under one name. Read them with `ticked`. */
export function ticks(
  legend: string,
  name: string,
  options: [value: string, text: string][],
  on: readonly string[] = [],
): TemplateResult {
  const setAll =
    (checked: boolean) =>
    ({ target }: Event): void => {
      for (const box of (target as Element).closest('fieldset')?.querySelectorAll('input') ?? []) box.checked = checked;
    };
  return html`<fieldset><legend>${legend}</legend>
    <div class="ticks">${options.map(
      ([value, text]) =>
        html`<label class="tick"><input type="checkbox" name=${name} value=${value} ?checked=${on.includes(value)} />${text}</label>`,
    )}</div>
    <div class="row">${button('All', setAll(true), 'quiet')}${button('None', setAll(false), 'quiet')}</div></fieldset>`;
}

export const ticked = (form: FormData, name: string): string[] => form.getAll(name).map(String);

export function choice(label: string, name: string, options: [value: string, text: string][]): TemplateResult {
  return html`<label>${label}<select name=${name} required>
    ${options.map(([value, text]) => html`<option value=${value}>${text}</option>`)}</select></label>`;
}

export const tick = (label: string, name: string): TemplateResult =>
  html`<label class="tick"><input type="checkbox" name=${name} />${label}</label>`;

export const reasonField = html`<label>Reason, for the audit log
  <textarea name="reason" rows="3" required minlength="10" maxlength="1000"></textarea></label>`;

export const secret = (advice: string, text: string): TemplateResult =>
  html`<p class="muted">${advice}</p><code>${text}</code>`;

export function table(headings: string[], rows: unknown[][], whenEmpty: string): TemplateResult {
  if (rows.length === 0) return html`<p class="muted">${whenEmpty}</p>`;
  return html`<table>
    <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
    <tbody>${rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
  </table>`;
}
