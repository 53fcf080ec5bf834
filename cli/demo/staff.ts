import { newSecret } from '../../hub/access/secrets.ts';
import type { Hub } from '../../hub/api.ts';
import { theCommandLine } from '../../hub/audit/events.ts';

export interface StaffSignIn {
  readonly url: string;
  readonly name: string;
  readonly passphrase: string;
}

/** An officer who is ready to sign in, admit candidates and open plain clips. */
export async function addOfficer({ records: { accounts, newRecoveryKey }, urls }: Hub): Promise<StaffSignIn> {
  const [name, passphrase] = ['officer', newSecret().slice(0, 20)];
  await accounts.changePassphrase(name, await accounts.add(theCommandLine, { name, role: 'officer' }), passphrase);
  await accounts.shareClipKey(theCommandLine, name, { recoveryKey: newRecoveryKey ?? '' });
  return { url: urls.staff, name, passphrase };
}
