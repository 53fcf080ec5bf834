import { html, type TemplateResult } from 'lit';
import { isTemplateResult } from 'lit/directive-helpers.js';
import { type Fields, fieldsOf } from './fields.ts';
import { button, muted, notice } from './parts.ts';

export interface Question {
  title: string;
  confirm: string;
  /** What it does cannot be undone. */
  grave?: boolean;
  broad?: boolean;
  /** Said briefly once it has been done. */
  done?: string;
  /** Drawn again as the fields change. */
  body(fields: Fields): unknown;
  /** Follows a change to the named field. The form cannot be sent until it has ended. */
  changed?(form: FormData, name: string): Promise<void>;
  /** A template that it returns, such as a secret, is shown in place of the form. `form` has files and repeated names. */
  submit(fields: Fields, form: FormData): Promise<unknown>;
}

export function confirmation(title: string, words: string, confirm: string, submit: Question['submit']): Question {
  return { title, confirm, body: () => muted(words), submit };
}

/** One question while it is open. */
export interface Asking {
  question: Question;
  fields: Fields;
  /** How many requests are under way. */
  busy: number;
  problem?: string;
  outcome?: unknown;
}

export interface DialogHost {
  redraw(): void;
  /** The question has been answered, and the screen's data is out of date. */
  answered(): Promise<void>;
  closed(): void;
}

export function questionDialog(asking: Asking, host: DialogHost): TemplateResult {
  const { question, fields, busy, problem, outcome } = asking;
  // Closing it, rather than removing it, gives the focus back to the button that opened it.
  const close = (inside: EventTarget | null): void => (inside as Element).closest('dialog')?.close();
  const working = async (work: () => Promise<void>): Promise<void> => {
    Object.assign(asking, { busy: asking.busy + 1, problem: '' });
    host.redraw();
    await work().catch(({ message }: Error) => Object.assign(asking, { problem: message }));
    asking.busy--;
    host.redraw();
  };
  const change = ({ currentTarget: form, target }: Event): Promise<void> => {
    asking.fields = fieldsOf(form);
    const [{ name }, typed] = [target as HTMLInputElement, new FormData(form as HTMLFormElement)];
    return question.changed ? working(async () => question.changed?.(typed, name)) : Promise.resolve(host.redraw());
  };
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    if (asking.busy > 0) return;
    void working(async () => {
      const result = await question.submit(fieldsOf(form), new FormData(form));
      await host.answered();
      if (isTemplateResult(result)) asking.outcome = result;
      else close(form);
    });
  };
  const leave = ({ target }: Event): void => close(target);
  // One button for both stages, so that the focus stays on it.
  const main = html`<button type=${outcome ? 'button' : 'submit'} class=${question.grave && !outcome ? 'grave' : 'primary'}
    aria-busy=${busy > 0} @click=${(event: Event) => outcome && leave(event)}>${outcome ? 'Done' : question.confirm}</button>`;
  return html`<dialog class="card ${question.broad && !outcome ? 'broad' : ''}" aria-label=${question.title} @close=${host.closed}>
    <form class="stack" @submit=${submit} @change=${change}>
      <h2>${question.title}</h2>${outcome ?? question.body(fields)}
      <div class="foot stack tight">${notice(problem)}<div class="row">
        <span class="grow muted" role="status">${busy > 0 ? 'Working…' : ''}</span>${outcome ? '' : button('Cancel', leave, 'quiet')}${main}</div></div>
    </form></dialog>`;
}
