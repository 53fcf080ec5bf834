import { html, nothing, type TemplateResult } from 'lit';
import { minPassphraseLength, type Overview } from '../../protocol/staff.ts';
import { icon } from '../components/icons.ts';
import { type Fields, field, fieldsOf, passphraseField } from './fields.ts';
import { frameStyles } from './frame-styles.ts';
import { call, Refused } from './hub-client.ts';
import { button, count, notice, sentence, tag } from './parts.ts';
import type { Question } from './question.ts';
import { type Screen, screens } from './screens.ts';
import { StaffView } from './staff-view.ts';

const brand = html`<p class="brand">${icon('logo', 24)} Invigil</p>`;
const chosen = { type: 'password', autocomplete: 'new-password' } as const;

const changingPassphrase: Question = {
  title: 'Change passphrase',
  confirm: 'Save',
  done: 'Your passphrase has changed.',
  body: () => html`${passphraseField('Current passphrase', 'current')}
    ${field(`New passphrase, of ${minPassphraseLength} characters or more`, 'next', chosen)}${field('New passphrase again', 'again', chosen)}`,
  async submit(fields): Promise<void> {
    if (fields.next !== fields.again) throw new Error('The two new passphrases differ. Type them again.');
    await call('PUT', '/passphrase', fields);
  },
};

const signingIn: Question = {
  title: 'Staff console',
  confirm: 'Sign in',
  body: () => html`${field('Name', 'name', { autocomplete: 'username' })}${passphraseField('Passphrase')}`,
  submit: (fields) => call('POST', '/session', fields),
};

function warnings({ disk, feed, account, calls }: Overview, screen: string): unknown[] {
  const left = `The hub's disk has ${(disk.freeBytes / 2 ** 30).toFixed(1)} GiB left.`;
  const waiting = html`${count(calls, 'call waits', 'calls wait')} for an invigilator. <a href="#calls">See who</a>`;
  return [
    calls > 0 && screen !== 'calls' && screen !== 'room' && notice(waiting, 'warning'),
    disk.level === 'low' && notice(`${left} Ask IT staff to free some space.`, 'warning'),
    disk.level === 'full' &&
      notice(`${left} Clips are being shed or left at the seats; flags are safe. Call IT staff.`),
    !feed.connected && notice(`Proctors cannot be reached. ${feed.waiting} flags and clips wait for them.`, 'warning'),
    account.role === 'officer' &&
      !account.holdsClipKey &&
      ['sittings', 'cases', 'case'].includes(screen) &&
      notice(
        html`You cannot open plain clips until you are given the clip key, under <a href="#accounts">Accounts</a>.`,
        'warning',
      ),
  ].filter(Boolean);
}

function menuOf(allowed: Screen[], current: Screen, overview: Overview): unknown[] {
  const entries = allowed.flatMap(({ name, title, menu }) =>
    typeof menu === 'string' ? [] : { name, title, ...menu },
  );
  return entries.map(({ name, title, group, icon: shape, badge }, at) => {
    const waiting = badge && overview[badge] > 0 ? tag(String(overview[badge]), 'warning') : nothing;
    return html`${group === entries[at - 1]?.group ? nothing : html`<p class="group">${group}</p>`}
      <a href="#${name}" aria-current=${name === current.name || name === current.menu}>${icon(shape)}${title} ${waiting}</a>`;
  });
}

/** The frame: signing in, the menu and the centre's warnings. Null data means signed out. */
class StaffConsole extends StaffView<Overview | null> {
  static override styles = [...StaffView.styles, frameStyles];
  #gateProblem = '';
  #shown: { key: string; element: HTMLElement } | undefined;
  readonly #onNavigate = (): void => this.requestUpdate();
  readonly #focusMain = (): void => this.renderRoot.querySelector('main')?.focus({ preventScroll: true });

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

  protected override showProblem({ message }: Error): unknown {
    return html`<div class="away">${notice(`${message} What you see is out of date, and the seats carry on by themselves.`)}</div>`;
  }

  protected show(overview: Overview | null): TemplateResult {
    if (!overview) return this.#gate(signingIn);
    const { account, calls } = overview;
    if (account.mustChange) return this.#gate({ ...changingPassphrase, title: 'Choose your own passphrase' });
    const allowed = screens.filter(({ roles }) => roles.includes(account.role));
    const [wanted, detail = '', tab = ''] = location.hash.slice(1).split('/');
    const screen = allowed.find(({ name }) => name === wanted) ?? allowed[0];
    const key = `${account.name} ${screen.name} ${detail}`;
    if (this.#shown?.key !== key) {
      this.#shown = { key, element: new screen.element() };
      scrollTo(0, 0);
      void this.updateComplete.then(this.#focusMain);
    }
    document.title = `${calls > 0 ? `(${calls}) ` : ''}${screen.title} · Invigil`;
    return html`<div class="frame">${button('Skip the menu', this.#focusMain, 'skip primary')}
      <nav class="menu" aria-label="Console">${brand}${menuOf(allowed, screen, overview)}
        <p class="who"><strong>${account.name}</strong><br /><span class="muted">${sentence(account.role)}</span></p>
        ${this.asking('Change passphrase', () => changingPassphrase, 'quiet')}
        ${button('Sign out', () => call('DELETE', '/session').finally(() => this.refresh()), 'quiet')}</nav>
      <main class="stack ${this.problem ? 'stale' : ''}" tabindex="-1">${warnings(overview, screen.name)}${Object.assign(this.#shown.element, { account, detail, tab })}</main></div>`;
  }

  #gate({ title, confirm, body, submit }: Question): TemplateResult {
    this.#shown = undefined;
    document.title = `${title} · Invigil`;
    const send = async (event: SubmitEvent): Promise<void> => {
      event.preventDefault();
      const fields: Fields = fieldsOf(event.target);
      this.#gateProblem = await submit(fields, new FormData()).then(
        () => '',
        ({ message }: Error) => message,
      );
      await this.refresh();
    };
    return html`<main><form class="card stack gate" @submit=${send}>${brand}<h1>${title}</h1>${body({})}
      ${notice(this.#gateProblem)}<button class="primary">${confirm}</button></form></main>`;
  }
}

customElements.define('staff-console', StaffConsole);
