import { html, type TemplateResult } from 'lit';
import type { Account } from '../../protocol/staff.ts';
import { call } from './hub-client.ts';
import { actions, button, choice, field, secret, sentence, table, tag } from './parts.ts';
import { StaffView } from './staff-view.ts';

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
        name,
        sentence(role),
        standing(account),
        actions(
          role === 'officer' &&
            !disabled &&
            !mustChange &&
            !holdsClipKey &&
            button('Give the clip key', () => this.#share(name)),
          mayChange &&
            button(
              'Reset passphrase',
              () => this.confirm(`Reset ${name}`, effect, 'Reset', () => oneTime(`/accounts/${name}/reset`)),
              'quiet',
            ),
          mayChange &&
            !disabled &&
            button(
              'Disable',
              () => this.confirm(`Disable ${name}`, effect, 'Disable', () => call('DELETE', `/accounts/${name}`)),
              'quiet',
            ),
        ),
      ];
    });
    return html`<div class="row"><h1>Accounts</h1>${isAdmin ? button('Add an account', () => this.#add(), 'primary') : ''}</div>
      <section class="card">${table(['Name', 'Role', 'Standing', ''], rows, '')}</section>`;
  }

  #add(): unknown {
    const roles = ['invigilator', 'officer', 'admin'].map((role): [string, string] => [role, sentence(role)]);
    return this.ask({
      title: 'Add an account',
      confirm: 'Add',
      body: () => html`${field('Name, such as a.okafor', 'name')}${choice('Role', 'role', roles)}`,
      submit: (fields) => oneTime('/accounts', fields),
    });
  }

  #share(name: string): unknown {
    const proof = this.account.holdsClipKey
      ? field('Your passphrase', 'passphrase', 'password')
      : field("The centre's recovery key", 'recoveryKey', 'password');
    return this.ask({
      title: `Give ${name} the clip key`,
      confirm: 'Give',
      body: () =>
        html`<p class="muted">With it they can open the plain clip of any case that is with staff.</p>${proof}`,
      submit: (fields) => call('POST', `/accounts/${name}/clip-key`, fields),
    });
  }
}
