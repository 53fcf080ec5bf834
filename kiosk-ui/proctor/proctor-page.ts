import './no-eval.ts';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { baseStyles } from '../components/base-styles.ts';
import { icon } from '../components/icons.ts';
import './proctor-desk.ts';
import { checkSession, signIn, signOut } from './requests.ts';

const notices = {
  'sign-in': ['Sign in to proctor', 'Open the link that the exam centre sent you. It signs you in to your sitting.'],
  'bad-link': ['This link does not work', 'It has expired or was not copied whole. Ask the exam centre for a new one.'],
  expired: ['Your access has ended', 'Your verdicts are saved. To carry on, ask the exam centre for a new link.'],
  'signed-out': ['You have signed out', 'Your verdicts are saved. Open your link again to return to the sitting.'],
  'too-many-tries': ['Too many tries', 'Several links from your network have failed. Wait a minute and try again.'],
  unreachable: ['The centre does not answer', 'Check your connection and try again.'],
  'still-signed-in': ['You are still signed in', 'The centre did not answer. Try again, or close the browser.'],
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
    `,
  ];

  declare private screen: Screen | undefined;
  /** Repeats the request that failed, where that could help. */
  #retry: (() => void) | undefined;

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
    const token = location.hash.slice(1);
    // The secret must not stay in the address bar, where a screenshot or a shared screen would give it away.
    history.replaceState(null, '', location.pathname);
    void this.#enter(token);
  };

  async #enter(token: string): Promise<void> {
    this.#show('checking');
    const response = await (token ? signIn(token) : checkSession());
    const retry = (): Promise<void> => this.#enter(token);
    if (response?.ok) this.#show('desk');
    else if (response?.status === 429) this.#show('too-many-tries', retry);
    else if (!response || response.status >= 500) this.#show('unreachable', retry);
    else this.#show(token ? 'bad-link' : 'sign-in');
  }

  readonly #leave = async (): Promise<void> => {
    this.#show('checking');
    const response = await signOut();
    if (response?.ok || response?.status === 401) this.#show('signed-out');
    else this.#show('still-signed-in', this.#leave);
  };

  #show(screen: Screen, retry?: () => void): void {
    this.screen = screen;
    this.#retry = retry;
  }

  override render(): TemplateResult | typeof nothing {
    if (!this.screen || this.screen === 'checking') return nothing;
    if (this.screen === 'desk') {
      return html`<proctor-desk @sign-out=${this.#leave} @expired=${() => this.#show('expired')}></proctor-desk>`;
    }
    const [title, detail] = notices[this.screen];
    return html`<main>
      <span class="brand">${icon('logo', 32)}Invigil</span>
      <section>
        <span class="muted">${icon(this.#retry ? 'alert' : 'lock', 32)}</span>
        <h1>${title}</h1>
        <p class="muted">${detail}</p>
        ${this.#retry ? html`<button class="primary" @click=${this.#retry}>Try again</button>` : nothing}
      </section>
      <small class="muted">Proctors see what a candidate does, never who they are.</small>
    </main>`;
  }
}

customElements.define('proctor-page', ProctorPage);
