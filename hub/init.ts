import { existsSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { encodeToken } from '../protocol/enrolment.ts';
import { accountNameSchema } from '../protocol/staff.ts';
import { UserError } from '../protocol/user-error.ts';
import { writeWhole } from '../protocol/write-whole.ts';
import { type Address, isSecure, publicNameOf, urlOf } from './addresses.ts';
import { theCommandLine } from './audit/events.ts';
import { databaseFile, openRecords, type Records, type RecordsPlace } from './records.ts';
import { type HubSettings, hubSettingsSchema, readSettings, settingsFile } from './settings.ts';
import { checked } from './store/checked.ts';

export interface NewCentre {
  recoveryKey: string;
  /** The first admin's, good for choosing their own. */
  passphrase: string;
  settings: HubSettings;
}

/** Creates a centre: its CA, its keys, its settings and its first admin. It never touches an existing one. */
export async function initCentre(options: RecordsPlace & Address & { admin: string }): Promise<NewCentre> {
  const { directory, host, publicName, admin } = options;
  const keyFile = options.keyFile && resolve(options.keyFile);
  checked(accountNameSchema, admin);
  publicNameOf(options);
  const taken = [join(directory, databaseFile), keyFile].find((file) => file && existsSync(file));
  if (taken) throw new UserError(`${taken} exists, so a centre has been created there. Choose a new place.`);
  const settings = hubSettingsSchema.parse({ host, publicName, keyFile });
  const { database, accounts, newRecoveryKey } = await openRecords({ directory, keyFile }).catch(async (error) => {
    // Nothing was in it yet, and it would stand in the way of a second try.
    await rm(join(directory, databaseFile), { force: true }).catch(() => {});
    throw error;
  });
  try {
    const passphrase = await accounts.add(theCommandLine, { name: admin, role: 'admin' });
    writeWhole(join(directory, settingsFile), `${JSON.stringify(settings, null, 2)}\n`);
    return { recoveryKey: newRecoveryKey as string, passphrase, settings };
  } finally {
    database.close();
  }
}

/** Refuses a folder whose database has gone: starting there would create a new centre over the old one's keys. */
export function readCentre(directory: string): HubSettings & RecordsPlace {
  const settings = readSettings(directory);
  if (statSync(join(directory, databaseFile), { throwIfNoEntry: false })?.size) return { ...settings, directory };
  throw new UserError(`${join(directory, databaseFile)} is missing or empty. Restore a backup into a new folder.`);
}

/** For commands, which may run beside the hub. */
export async function withRecords<Result>(
  directory: string,
  work: (records: Records) => Result,
): Promise<Awaited<Result>> {
  const records = await openRecords(readCentre(directory));
  try {
    return await work(records);
  } finally {
    records.audit.mark();
    records.database.close();
  }
}

/** What `invigil enrol` takes. */
export async function issueBoxToken(directory: string, seat: string): Promise<string> {
  const settings = readCentre(directory);
  if (settings.ports.staff === 0)
    throw new UserError('A token holds the staff port. Set "ports.staff" to a fixed one.');
  const url = urlOf(isSecure(settings) ? 'https' : 'http', publicNameOf(settings), settings.ports.staff);
  return withRecords(directory, ({ authority, boxes }) =>
    encodeToken({ url, ca: authority.cert, secret: boxes.issueToken(theCommandLine, seat) }),
  );
}
