import { html, nothing, type TemplateResult } from 'lit';
import { ifDefined } from 'lit/directives/if-defined.js';
import { seatOrder } from '../../protocol/staff.ts';
import { button } from './parts.ts';

/** A form's fields by name. A box that is not ticked is absent. */
export type Fields = Record<string, string>;
export type Options = readonly (readonly [value: string, text: string])[];

export interface FieldOptions {
  type?: string;
  value?: string | number;
  optional?: boolean;
  hint?: string;
  min?: number;
  /** A number's largest value, or a text's length. */
  max?: number;
  autocomplete?: 'username' | 'current-password' | 'new-password';
}

export const fieldsOf = (form: EventTarget | null): Fields =>
  Object.fromEntries(new FormData(form as HTMLFormElement)) as Fields;

const hinted = (hint?: string): unknown => (hint ? html`<small>${hint}</small>` : nothing);

export function field(label: string, name: string, options: FieldOptions = {}): TemplateResult {
  const { type = 'text', value = '', optional, hint, min, max, autocomplete = 'off' } = options;
  const [most, longest] = type === 'number' ? [max] : [undefined, max];
  return html`<label>${label}<input name=${name} type=${type} value=${value} ?required=${!optional} min=${ifDefined(min)}
    max=${ifDefined(most)} maxlength=${ifDefined(longest)} autocomplete=${autocomplete} />${hinted(hint)}</label>`;
}

export function area(label: string, name: string, options: FieldOptions = {}): TemplateResult {
  const { value = '', optional, hint, min, max } = options;
  return html`<label>${label}<textarea name=${name} rows="3" ?required=${!optional} minlength=${ifDefined(min)}
    maxlength=${ifDefined(max)} .defaultValue=${String(value)}></textarea>${hinted(hint)}</label>`;
}

export const reasonField = area('Reason, for the audit log', 'reason', {
  min: 10,
  max: 1000,
  hint: 'At least 10 characters.',
});

export const passphraseField = (label = 'Your passphrase', name = 'passphrase'): TemplateResult =>
  field(label, name, { type: 'password', autocomplete: 'current-password' });

/** A browser reports no change when the same file, since mended, is chosen again. */
function forgetFile({ target }: Event): void {
  (target as HTMLInputElement).value = '';
}

export const fileField = (label: string, accept: string): TemplateResult =>
  html`<label>${label}<input name="file" type="file" accept=${accept} required @click=${forgetFile} /></label>`;

export function choice(
  label: string,
  name: string,
  options: Options,
  { value, optional }: FieldOptions = {},
): TemplateResult {
  return html`<label>${label}<select name=${name} ?required=${!optional}>
    ${options.map(([each, text]) => html`<option value=${each} ?selected=${each === value}>${text}</option>`)}</select></label>`;
}

export const tick = (label: string, name: string, on = false, value = 'on'): TemplateResult =>
  html`<label class="tick"><input type="checkbox" name=${name} value=${value} ?checked=${on} />${label}</label>`;

/** Several boxes under one name. Read them with `ticked`. */
export function ticks(legend: string, name: string, options: Options, on: readonly string[] = []): TemplateResult {
  return html`<fieldset><legend>${legend}</legend>
    <div class="ticks">${options.map(([value, text]) => tick(text, name, on.includes(value), value))}</div></fieldset>`;
}

export const ticked = (form: FormData, name: string): string[] => form.getAll(name).map(String);

export const seatOptions = (seats: readonly string[]): Options => seats.toSorted(seatOrder).map((seat) => [seat, seat]);

/** Read them with `tickedSeats`. */
export function seatTicks(legend: string, seats: readonly string[], on: readonly string[] = []): TemplateResult {
  const setAll = (checked: boolean) => (event: Event) => {
    const boxes = (event.target as Element).closest('fieldset')?.querySelectorAll('input') ?? [];
    for (const box of boxes) box.checked = checked;
  };
  const isShort = seats.every((seat) => seat.length <= 5);
  return html`<fieldset><legend>${legend}</legend>
    <div class="row">${button('All', setAll(true), 'quiet')}${button('None', setAll(false), 'quiet')}</div>
    <div class="ticks ${isShort ? 'short' : ''}">${seatOptions(seats).map(([seat]) => tick(seat, 'seats', on.includes(seat), seat))}</div></fieldset>`;
}

export function tickedSeats(form: FormData): string[] {
  const seats = ticked(form, 'seats');
  if (seats.length === 0) throw new Error('No box is ticked. Tick at least one.');
  return seats;
}
