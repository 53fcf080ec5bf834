import { type CSSResult, html, LitElement, nothing, type PropertyDeclarations, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import type { Account } from '../../protocol/staff.ts';
import { baseStyles } from '../components/base-styles.ts';
import { placeholderStyles } from '../components/placeholder.ts';
import { Refused } from './hub-client.ts';
import { actions, button, emptyCard, notice, type Tone } from './parts.ts';
import { type Asking, type Question, questionDialog } from './question.ts';
import { staffStyles } from './styles.ts';

const refreshMs = 2000;
const toastMs = 6000;

/** What a screen's parts may have it do. */
export interface Doer {
  readonly account: Account;
  /** A button that opens a question. */
  asking(text: string, question: () => Question, kind?: string, about?: string): TemplateResult;
  /** A button that acts at once, and then says so. */
  doing(text: string, act: () => Promise<unknown>, done: string, kind?: string): TemplateResult;
}

/** A screen of the console. It loads its data, keeps that fresh while it is visible, and asks in one dialog. */
export abstract class StaffView<Data> extends LitElement implements Doer {
  static override styles: CSSResult[] = [baseStyles, placeholderStyles, ...staffStyles];
  static override properties: PropertyDeclarations = { account: { attribute: false }, detail: {}, tab: {} };
  declare account: Account;
  /** The address is `#screen/detail/tab`. Another tab keeps the screen, and loads it again. */
  declare detail: string;
  declare tab: string;

  protected data: Data | undefined;
  protected problem: Error | null = null;
  #asking: Asking | undefined;
  #toast: { words: string; tone: Tone } | undefined;
  #timers = { refresh: 0, toast: 0 };
  #loads = 0;
  #shownLoad = 0;

  protected abstract load(): Promise<Data>;
  protected abstract show(data: Data): TemplateResult;

  override connectedCallback(): void {
    super.connectedCallback();
    // A hub that is slower than the refresh is not sent a pile of requests.
    const isWaiting = (): boolean => this.#loads - this.#shownLoad > 1;
    this.#timers.refresh = window.setInterval(
      () => document.hidden || isWaiting() || this.isCostly() || this.refresh(),
      refreshMs,
    );
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearInterval(this.#timers.refresh);
  }

  protected override willUpdate(changed: Map<PropertyKey, unknown>): void {
    if (!this.hasUpdated || changed.has('tab')) void this.refresh();
  }

  /** A screen with filters keeps them in place of its tab, so that Back and a bookmark bring them again. */
  protected get filters(): Record<string, string> {
    return Object.fromEntries(new URLSearchParams(this.tab));
  }

  /** This screen's address with other filters. An empty one is left out. */
  protected addressWith(filters: Record<string, string | undefined>, detail = this.detail): string {
    const set = Object.entries(filters).filter((entry): entry is [string, string] => Boolean(entry[1]));
    return `#${this.localName.replace('staff-', '')}/${detail}/${new URLSearchParams(set)}`;
  }

  /** Changes some filters, without a step in the browser's history. It goes back to the first page. */
  protected narrow(changes: Record<string, string>): void {
    location.replace(this.addressWith({ ...this.filters, page: '', ...changes }));
  }

  protected async refresh(): Promise<void> {
    const load = ++this.#loads;
    const outcome = await this.load().then(
      (data) => ({ data, problem: null }),
      (problem: Error) => ({ problem }),
    );
    // Waiting for the very latest would show nothing while the hub is slower than the refresh.
    if (load < this.#shownLoad) return;
    this.#shownLoad = load;
    Object.assign(this, outcome);
    this.requestUpdate();
  }

  asking(text: string, question: () => Question, kind = '', about?: string): TemplateResult {
    return button(text, () => this.#ask(question()), kind, about);
  }

  doing(text: string, act: () => Promise<unknown>, done: string, kind = ''): TemplateResult {
    const run = async (): Promise<void> => {
      await act().then(
        () => this.#say(done, 'good'),
        ({ message }: Error) => this.#say(message, 'danger'),
      );
      await this.refresh();
    };
    return button(text, run, kind);
  }

  /** While true, the screen loads only after the user acts, to spare a hub that has rooms to watch. */
  protected isCostly(): boolean {
    return false;
  }

  /** The frame says, once for the whole page, that the hub is away. */
  protected showProblem(problem: Error): unknown {
    if (this.data === undefined) {
      return html`${emptyCard('alert', 'This cannot be shown', problem.message, 'danger')}
        ${actions(button('Go back', () => history.back()))}`;
    }
    return problem instanceof Refused && problem.status === 0 ? nothing : notice(problem.message);
  }

  protected override render(): unknown {
    const asking = this.#asking;
    const host = {
      redraw: () => this.requestUpdate(),
      answered: async (): Promise<void> => {
        await this.refresh();
        if (asking?.question.done) this.#say(asking.question.done, 'good');
      },
      closed: (): void => {
        if (this.#asking === asking) this.#asking = undefined;
        this.requestUpdate();
      },
    };
    return html`<div class="stack">${this.problem ? this.showProblem(this.problem) : nothing}${this.data === undefined ? nothing : this.show(this.data)}</div>
      <p class="toast ${this.#toast?.tone}" role="status">${this.#toast?.words ?? nothing}</p>
      ${keyed(asking, asking ? questionDialog(asking, host) : nothing)}`;
  }

  async #ask(question: Question): Promise<void> {
    this.#asking = { question, fields: {}, busy: 0 };
    this.requestUpdate();
    await this.updateComplete;
    this.renderRoot.querySelector('dialog')?.showModal();
  }

  #say(words: string, tone: Tone): void {
    const show = (toast?: { words: string; tone: Tone }): void => {
      this.#toast = toast;
      this.requestUpdate();
    };
    clearTimeout(this.#timers.toast);
    this.#timers.toast = window.setTimeout(show, toastMs);
    show({ words, tone });
  }
}
