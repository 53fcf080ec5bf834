import './no-eval.ts';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { type PageSettings, pageSettingsSchema } from '../../protocol/feed-messages.ts';
import { baseStyles } from '../components/base-styles.ts';
import { icon } from '../components/icons.ts';
import type { Ending } from './live-feed.ts';
import './proctor-desk.ts';
import { endSession, keepSession, keptSession, parsed, type Session, sessionFrom } from './session.ts';
import { UnsentVerdicts } from './unsent-verdicts.ts';

const notices = {
  'sign-in': ['Sign in to proctor', 'Open the link that the exam centre sent you. It signs you in to your sitting.'],
  'bad-link': ['This link does not work', 'It has expired or was not copied whole. Ask the exam centre for a new one.'],
  expired: ['Your access has ended', 'To carry on, ask the exam centre for a new link.'],
  'signed-out': ['You have signed out', 'Open your link again to return to the sitting.'],
  unreachable: ['The page could not start', 'Its server did not say where the feed is. Check your connection.'],
  account: ['Sign in to the relay', 'Use the account that your proctoring provider gave you.'],
  'bad-account': ['The relay refused that account', 'Check the user name and password, or ask your provider.'],
} as const;
type Screen = keyof typeof notices | 'checking' | 'desk';

/** Signs in from the link's fragment, and shows either the desk or the reason why not. */
export class ProctorPage extends LitElement {
  static override properties = { screen: { state: true } };
  static override styles = [
    baseStyles,
    css`
      main { display: grid; place-content: center; justify-items: center; gap: 24px; min-height: 100vh; padding: 24px; }
      .brand { display: flex; align-items: center; gap: 8px; font-size: 22px; font-weight: 600; }
      .brand svg { color: var(--accent); }
      section {
        display: grid; justify-items: center; gap: 10px; max-width: 420px; padding: 36px 40px;
        border: 1px solid var(--line); border-radius: 14px; background: var(--surface); text-align: center;
      }
      h1 { font-size: 20px; }
      section button { margin-top: 10px; }
      small { font-size: 13px; }
      form, label { display: grid; gap: 10px; width: 100%; text-align: left; }
      label { gap: 4px; font-size: 13px; }
      input {
        min-height: 36px; padding: 0 10px; border: 1px solid var(--line); border-radius: 8px;
        background: var(--page); color: var(--text); font: inherit;
      }
      [role='alert'] { color: var(--warning); }
    `,
  ];

  declare private screen: Screen | undefined;
  #settings: PageSettings | null = null;
  #session: Session | null = null;
  /** Whether the invitation has worked, which tells one that has ended from a bad link. */
  #wasAdmitted = false;

  override connectedCallback(): void {
    super.connectedCallback();
    window.addEventListener('hashchange', this.#readLink);
    this.#readLink();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    window.removeEventListener('hashchange', this.#readLink);
  }

  readonly #readLink = (): void => {
    const fragment = location.hash.slice(1);
    // The secret must not stay in the address bar, where a screenshot or a shared screen would give it away.
    history.replaceState(null, '', location.pathname);
    this.#session = fragment ? sessionFrom(fragment) : keptSession();
    this.#wasAdmitted = !fragment;
    if (this.#session) void this.#enter();
    else this.#leave(fragment ? 'bad-link' : 'sign-in');
  };

  readonly #enter = async (): Promise<void> => {
    if (this.#session) keepSession(this.#session);
    this.screen = 'checking';
    const answer = fetch('/feed.json').then((response) => response.text());
    this.#settings = parsed(pageSettingsSchema, await answer.catch(() => null));
    if (this.screen !== 'checking') return;
    if (!this.#settings) this.screen = 'unreachable';
    else this.screen = this.#settings.account === 'relay' && !this.#session?.account ? 'account' : 'desk';
  };

  readonly #useAccount = (event: SubmitEvent): void => {
    event.preventDefault();
    const form = new FormData(event.target as HTMLFormElement);
    const account = { username: String(form.get('username')), password: String(form.get('password')) };
    this.#session = this.#session && { ...this.#session, account };
    void this.#enter();
  };

  readonly #ended = ({ detail }: CustomEvent<Ending>): void => {
    if (detail === 'refused' && this.#settings?.account === 'relay') this.screen = 'bad-account';
    else this.#leave(this.#wasAdmitted ? 'expired' : 'bad-link');
  };

  #leave(screen: Screen): void {
    endSession();
    this.screen = screen;
  }

  override render(): TemplateResult | typeof nothing {
    if (!this.screen || this.screen === 'checking') return nothing;
    if (this.screen === 'desk') return html`${keyed(this.#session, this.#desk())}`;
    const [title, detail] = notices[this.screen];
    return html`<main>
      <span class="brand">${icon('logo', 32)}Invigil</span>
      <section>
        <span class="muted">${icon(this.screen === 'unreachable' ? 'alert' : 'lock', 32)}</span>
        <h1>${title}</h1>
        <p class="muted">${detail}</p>
        ${this.#unsent()}
        ${this.screen === 'unreachable' ? html`<button class="primary" @click=${this.#enter}>Try again</button>` : nothing}
        ${this.screen === 'account' || this.screen === 'bad-account' ? this.#accountForm() : nothing}
      </section>
      <small class="muted">Proctors see what a candidate does, never who they are.</small>
    </main>`;
  }

  #desk(): TemplateResult {
    const broker = new URL(this.#settings?.broker ?? '', location.origin.replace(/^http/, 'ws')).href;
    return html`<proctor-desk .broker=${broker} .session=${this.#session} @admitted=${() => (this.#wasAdmitted = true)}
      @sign-out=${() => this.#leave('signed-out')} @ended=${this.#ended}></proctor-desk>`;
  }

  #unsent(): TemplateResult | typeof nothing {
    const count = this.#session ? new UnsentVerdicts(this.#session).all().length : 0;
    if (count === 0) return nothing;
    const isOver = this.screen === 'expired' || this.screen === 'bad-link';
    return html`<p role="alert">The centre has not confirmed ${count} of your verdicts.
      ${isOver ? 'Tell the centre.' : 'They are sent when you sign in again in this browser.'}</p>`;
  }

  #accountForm(): TemplateResult {
    return html`<form @submit=${this.#useAccount}>
      <label>User name <input name="username" autocomplete="username" required /></label>
      <label>Password <input name="password" type="password" autocomplete="current-password" required /></label>
      <button class="primary">Sign in</button>
    </form>`;
  }
}

customElements.define('proctor-page', ProctorPage);
