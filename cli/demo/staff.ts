import { newSecret } from '../../hub/access/secrets.ts';
import type { Hub } from '../../hub/api.ts';
import { theCommandLine } from '../../hub/audit/events.ts';
import { roles } from '../../protocol/staff.ts';

export interface StaffSignIn {
  readonly url: string;
  readonly passphrase: string;
}

/** An account named after each role, ready to sign in with one passphrase. The officer can open plain clips. */
export async function addStaff({ records: { accounts, newRecoveryKey }, urls }: Hub): Promise<StaffSignIn> {
  const passphrase = newSecret().slice(0, 20);
  for (const role of roles) await accounts.add(theCommandLine, { name: role, role }, passphrase);
  await accounts.shareClipKey(theCommandLine, 'officer', { recoveryKey: newRecoveryKey ?? '' });
  return { url: urls.staff, passphrase };
}
