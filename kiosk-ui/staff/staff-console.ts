import { css, html, type TemplateResult } from 'lit';
import type { Overview } from '../../protocol/staff.ts';
import { icon } from '../components/icons.ts';
import { call, Refused } from './hub-client.ts';
import { button, count, type Fields, field, fieldsOf, notice, sentence, tag } from './parts.ts';
import { screens } from './screens.ts';
import { StaffView } from './staff-view.ts';

const brand = html`<p class="brand">${icon('logo', 24)} Invigil</p>`;
const passphraseFields = html`${field('Current passphrase', 'current', 'password')}
  ${field('New passphrase, of 15 characters or more', 'next', 'password')}${field('New passphrase again', 'again', 'password')}`;

async function changePassphrase(fields: Fields): Promise<void> {
  if (fields.next !== fields.again) throw new Error('The two new passphrases differ. Type them again.');
  await call('PUT', '/passphrase', fields);
}

function callsNotice(calls: number): TemplateResult {
  const words = `${count(calls, 'candidate needs', 'candidates need')} an invigilator.`;
  return html`<p class="notice warning" role="alert">${icon('alert')}${words} <a href="#calls">See who</a></p>`;
}

function warnings({ disk, feed, account }: Overview): unknown[] {
  const left = `The hub's disk has ${(disk.freeBytes / 2 ** 30).toFixed(1)} GiB left.`;
  return [
    disk.level === 'low' && notice(`${left} Ask IT staff to free some space.`, 'warning'),
    disk.level === 'full' &&
      notice(`${left} Clips are being shed or left at the seats; flags are safe. Call IT staff.`),
    !feed.connected && notice(`Proctors cannot be reached. ${feed.waiting} flags and clips wait for them.`, 'warning'),
    account.role === 'officer' &&
      !account.holdsClipKey &&
      notice('You cannot open plain clips until you are given the clip key, under Accounts.', 'warning'),
  ].filter(Boolean);
}

/** The frame: signing in, the menu and the centre's warnings. Null data means signed out. */
class StaffConsole extends StaffView<Overview | null> {
  static override styles = [
    ...StaffView.styles,
    css`
      .frame { display: grid; grid-template-columns: 210px minmax(0, 1fr); min-height: 100vh; }
      nav {
        position: sticky; top: 0; height: 100vh; display: flex; flex-direction: column; gap: 2px; padding: 18px 12px;
        border-right: 1px solid var(--line); background: var(--surface);
      }
      nav a { display: flex; justify-content: space-between; padding: 8px 12px; border-radius: 8px; color: var(--muted); font-weight: 500; }
      nav a[aria-current='true'] { background: var(--raised); color: var(--text); }
      nav button { justify-content: start; padding: 0 12px; }
      nav .brand { padding: 0 8px 16px; }
      .who { margin-top: auto; padding: 8px 12px; overflow-wrap: anywhere; }
      .brand { display: flex; align-items: center; gap: 8px; font-size: 17px; font-weight: 600; }
      .brand svg { color: var(--accent); }
      main { max-width: 1400px; padding: 24px 28px; }
      .gate { width: 400px; margin: 16vh auto 0; padding: 28px; }
    `,
  ];
  #gateProblem = '';
  #shown: { key: string; element: HTMLElement } | undefined;
  readonly #onNavigate = (): void => this.requestUpdate();

  override connectedCallback(): void {
    super.connectedCallback();
    addEventListener('hashchange', this.#onNavigate);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    removeEventListener('hashchange', this.#onNavigate);
  }

  protected load(): Promise<Overview | null> {
    return call<Overview>('GET', '/session').catch((error: unknown) =>
      error instanceof Refused && error.status === 401 ? null : Promise.reject(error),
    );
  }

  protected show(overview: Overview | null): TemplateResult {
    if (!overview) {
      this.#shown = undefined;
      const fields = html`${field('Name', 'name')}${field('Passphrase', 'passphrase', 'password')}`;
      return this.#gate('Staff console', 'Sign in', fields, (typed) => call('POST', '/session', typed));
    }
    const { account, calls } = overview;
    if (account.mustChange) return this.#gate('Choose your own passphrase', 'Save', passphraseFields, changePassphrase);
    const allowed = screens.filter(({ roles }) => roles.includes(account.role));
    const [wanted, detail = ''] = location.hash.slice(1).split('/');
    const screen = allowed.find(({ name }) => name === wanted) ?? allowed[0];
    const key = `${account.name} ${screen.name} ${detail}`;
    if (this.#shown?.key !== key) this.#shown = { key, element: new screen.element() };
    const menu = allowed.filter((entry) => entry === allowed.find(({ title }) => title === entry.title));
    const change = {
      title: 'Change passphrase',
      confirm: 'Save',
      body: () => passphraseFields,
      submit: changePassphrase,
    };
    return html`<div class="frame"><nav>${brand}
        ${menu.map(
          ({ name, title, badge }) => html`<a href="#${name}" aria-current=${title === screen.title}>${title}
            ${badge && overview[badge] > 0 ? tag(String(overview[badge]), 'warning') : ''}</a>`,
        )}
        <p class="who"><strong>${account.name}</strong><br /><span class="muted">${sentence(account.role)}</span></p>
        ${button('Change passphrase', () => this.ask(change), 'quiet')}
        ${button('Sign out', () => call('DELETE', '/session').finally(() => this.refresh()), 'quiet')}</nav>
      <main class="stack">${calls > 0 && screen.name !== 'calls' ? callsNotice(calls) : ''}${warnings(overview)}${Object.assign(this.#shown.element, { account, detail })}</main></div>`;
  }

  #gate(
    title: string,
    confirm: string,
    fields: TemplateResult,
    send: (typed: Fields) => Promise<unknown>,
  ): TemplateResult {
    const submit = async (event: SubmitEvent): Promise<void> => {
      event.preventDefault();
      this.#gateProblem = await send(fieldsOf(event.target)).then(
        () => '',
        ({ message }: Error) => message,
      );
      await this.refresh();
    };
    return html`<form class="card stack gate" @submit=${submit}>${brand}<h1>${title}</h1>${fields}
      ${notice(this.#gateProblem)}<button class="primary">${confirm}</button></form>`;
  }
}

customElements.define('staff-console', StaffConsole);
