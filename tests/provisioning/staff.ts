import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { passphrase, staffClient } from '../support/staff-client.ts';
import { room } from './boxes.ts';

export function firstSignIn() {
  const text = readFileSync(join(room, 'first-sign-in.txt'), 'utf8');
  const [current, recoveryKey] = [/passphrase: (.+)/, /key: (.+)/].map((line) => line.exec(text)?.[1] ?? '');
  return { current, recoveryKey };
}

/** The first admin, signed in with what the playbook handed over. */
export async function signInAdmin() {
  const admin = staffClient({ urls: { staff: 'https://hub.centre.test' } } as Parameters<typeof staffClient>[0]);
  const { current } = firstSignIn();
  await admin.ok('POST', '/session', { name: 'admin', passphrase: current });
  await admin.ok('PUT', '/passphrase', { current, next: passphrase });
  return admin;
}
