import { html, type TemplateResult } from 'lit';
import type { Account } from '../../../protocol/staff.ts';
import { choice, field, passphraseField } from '../fields.ts';
import { call } from '../hub-client.ts';
import { actions, heading, secret, sentence, table, tag } from '../parts.ts';
import { confirmation, type Question } from '../question.ts';
import { StaffView } from '../staff-view.ts';

async function oneTime(path: string, body?: unknown): Promise<TemplateResult> {
  const { passphrase } = await call<{ passphrase: string }>('POST', path, body);
  return secret('Hand over this one-time passphrase in person. It is shown only now.', passphrase);
}

function standing({ role, disabled, mustChange, holdsClipKey }: Account): TemplateResult {
  if (disabled) return tag('Disabled', 'neutral');
  if (mustChange) return tag('Has a one-time passphrase', 'warning');
  if (role !== 'officer') return tag('Active', 'good');
  return holdsClipKey ? tag('Holds the clip key', 'good') : tag('Needs the clip key', 'warning');
}

/** Admins manage accounts here. Officers come to share the clip key. */
export class AccountsScreen extends StaffView<Account[]> {
  protected load(): Promise<Account[]> {
    return call('GET', '/accounts');
  }

  protected show(accounts: Account[]): TemplateResult {
    const isAdmin = this.account.role === 'admin';
    const rows = accounts.map((account) => {
      const { name, role, disabled, mustChange, holdsClipKey } = account;
      const mayChange = isAdmin && name !== this.account.name;
      const effect = 'They are signed out, and an officer loses the clip key.';
      return [
        html`<strong>${name}</strong>`,
        sentence(role),
        standing(account),
        actions(
          role === 'officer' &&
            !disabled &&
            !mustChange &&
            !holdsClipKey &&
            this.asking('Give the clip key', () => this.#share(name), '', name),
          mayChange &&
            this.asking(
              'Reset passphrase',
              () => confirmation(`Reset ${name}`, effect, 'Reset', () => oneTime(`/accounts/${name}/reset`)),
              'quiet',
            ),
          mayChange &&
            !disabled &&
            this.asking(
              'Disable',
              () => confirmation(`Disable ${name}`, effect, 'Disable', () => call('DELETE', `/accounts/${name}`)),
              'quiet',
            ),
        ),
      ];
    });
    return html`${heading('Accounts', 'Who may use this console, and which officers can open plain clips.', isAdmin && this.asking('Add an account', () => this.#add(), 'primary'))}
      <section class="card">${table(['Name', 'Role', 'Standing', ''], rows, '')}</section>`;
  }

  #add(): Question {
    const roles = ['invigilator', 'officer', 'admin'].map((role): [string, string] => [role, sentence(role)]);
    return {
      title: 'Add an account',
      confirm: 'Add',
      body: () => html`${field('User name, such as a.okafor', 'name')}${choice('Role', 'role', roles)}`,
      submit: (fields) => oneTime('/accounts', fields),
    };
  }

  #share(name: string): Question {
    const proof = this.account.holdsClipKey
      ? passphraseField()
      : field("The centre's recovery key", 'recoveryKey', { type: 'password' });
    return {
      title: `Give ${name} the clip key`,
      confirm: 'Give',
      body: () =>
        html`<p class="muted">With it they can open the plain clip of any case that is with staff.</p>${proof}`,
      submit: (fields) => call('POST', `/accounts/${name}/clip-key`, fields),
    };
  }
}
