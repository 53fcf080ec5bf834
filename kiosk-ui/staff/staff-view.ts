import { type CSSResult, html, LitElement, nothing, type PropertyDeclarations, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import type { Account } from '../../protocol/staff.ts';
import { baseStyles } from '../components/base-styles.ts';
import { placeholderStyles } from '../components/placeholder.ts';
import { button, type Fields, fieldsOf, notice } from './parts.ts';
import { staffStyles } from './styles.ts';

const refreshMs = 2000;

export interface Question {
  title: string;
  confirm: string;
  /** Drawn again as the fields change. */
  body(fields: Fields): unknown;
  /** Whatever it returns, such as a secret, is shown in place of the form. `form` has files and repeated names too. */
  submit(fields: Fields, form: FormData): Promise<unknown>;
}

/** A screen of the console. It loads its data, keeps that fresh while it is visible, and asks in one dialog. */
export abstract class StaffView<Data> extends LitElement {
  static override styles: CSSResult[] = [baseStyles, placeholderStyles, staffStyles];
  static override properties: PropertyDeclarations = { account: { attribute: false }, detail: {} };
  declare account: Account;
  /** What follows the view's name in the address. */
  declare detail: string;

  protected data: Data | undefined;
  protected problem = '';
  #dialog: { question: Question; fields: Fields; busy?: boolean; problem?: string; outcome?: unknown } | undefined;
  #timer = 0;
  #loads = 0;
  #shownLoad = 0;

  protected abstract load(): Promise<Data>;
  protected abstract show(data: Data): TemplateResult;

  override connectedCallback(): void {
    super.connectedCallback();
    void this.refresh();
    this.#timer = window.setInterval(() => document.hidden || this.refresh(), refreshMs);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearInterval(this.#timer);
  }

  protected async refresh(): Promise<void> {
    const load = ++this.#loads;
    const outcome = await this.load().then(
      (data) => ({ data, problem: '' }),
      ({ message }: Error) => ({ problem: message }),
    );
    // Waiting for the very latest would show nothing while the hub is slower than the refresh.
    if (load < this.#shownLoad) return;
    this.#shownLoad = load;
    Object.assign(this, outcome);
    this.requestUpdate();
  }

  protected async ask(question: Question): Promise<void> {
    this.#dialog = { question, fields: {} };
    this.requestUpdate();
    await this.updateComplete;
    this.renderRoot.querySelector('dialog')?.showModal();
  }

  protected confirm(title: string, words: string, confirm: string, act: () => Promise<unknown>): Promise<void> {
    return this.ask({ title, confirm, body: () => html`<p class="muted">${words}</p>`, submit: act });
  }

  protected override render(): unknown {
    return html`<div class="stack">${notice(this.problem)}${this.data === undefined ? nothing : this.show(this.data)}</div>
      ${keyed(this.#dialog, this.#renderDialog())}`;
  }

  #renderDialog(): unknown {
    const dialog = this.#dialog;
    if (!dialog) return nothing;
    const { question, fields, busy, problem, outcome } = dialog;
    const update = (changes: Partial<typeof dialog>): void => {
      Object.assign(dialog, changes);
      this.requestUpdate();
    };
    const close = (): void => {
      if (this.#dialog === dialog) this.#dialog = undefined;
      this.requestUpdate();
    };
    const submit = async (event: SubmitEvent): Promise<void> => {
      event.preventDefault();
      update({ busy: true, problem: '' });
      try {
        const outcome = await question.submit(fieldsOf(event.target), new FormData(event.target as HTMLFormElement));
        await this.refresh();
        if (outcome) update({ outcome });
        else close();
      } catch (error) {
        update({ busy: false, problem: (error as Error).message });
      }
    };
    const buttons = outcome
      ? button('Done', close, 'primary')
      : html`${button('Cancel', close, 'quiet')}<button class="primary" ?disabled=${busy}>${question.confirm}</button>`;
    return html`<dialog class="card" aria-label=${question.title} @close=${close}>
      <form class="stack" @submit=${submit} @change=${(event: Event) => update({ fields: fieldsOf(event.currentTarget) })}>
        <h2>${question.title}</h2>${outcome ?? question.body(fields)}${notice(problem)}
        <div class="row"><span class="grow"></span>${buttons}</div>
      </form></dialog>`;
  }
}
