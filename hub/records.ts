import { join, resolve } from 'node:path';
import { type Database, openDatabase } from '../protocol/database.ts';
import { seal } from '../protocol/sealing.ts';
import { UserError } from '../protocol/user-error.ts';
import { writeWhole } from '../protocol/write-whole.ts';
import { type CentreAuthority, openAuthority } from '../provisioning/centre-authority.ts';
import { Accounts } from './access/accounts.ts';
import { Boxes } from './access/boxes.ts';
import { AuditLog, auditHeadFile } from './audit/audit-log.ts';
import { theHub } from './audit/events.ts';
import { Cases } from './cases/cases.ts';
import { Captures } from './checkin/captures.ts';
import { CheckInStore } from './checkin/check-in-store.ts';
import { OpenBoxes } from './checkin/open-boxes.ts';
import { RecheckStore } from './checkin/recheck-store.ts';
import { RosterStore } from './checkin/rosters.ts';
import { SittingLog } from './day/log-store.ts';
import { FaceStore } from './identity/face-store.ts';
import { CandidateStore } from './store/candidates.ts';
import { FlagStore } from './store/flags.ts';
import { InvitationStore } from './store/invitations.ts';
import { migrations } from './store/migrations.ts';
import { type CentreKeys, SettingStore } from './store/settings.ts';
import { SittingStore } from './store/sittings.ts';
import { type HubKey, hubKeyFile, readHubKey } from './vault/hub-key.ts';
import { Keyring, newKeyPair } from './vault/keyring.ts';
import { Vault } from './vault/vault.ts';

export const databaseFile = 'hub.sqlite';

export interface RecordsPlace {
  directory: string;
  /** The hub's key, where it is not in `directory`. */
  keyFile?: string;
}

/** All that a centre keeps. Commands may open it beside a running hub. Close `database` when done. */
export interface Records {
  directory: string;
  database: Database;
  /** One transaction, which takes the write lock at its start. */
  atomically<Result>(work: () => Result): Result;
  authority: CentreAuthority;
  hubKey: HubKey;
  /** The public keys that plain clips, and backups, are sealed to. */
  sealingKeys: { clipKey: string; recoveryKey: string };
  /** The private recovery key, on the one opening that created the centre. It is stored nowhere. */
  newRecoveryKey: string | null;
  settings: SettingStore;
  audit: AuditLog;
  keyring: Keyring;
  accounts: Accounts;
  boxes: Boxes;
  vault: Vault;
  candidates: CandidateStore;
  sittings: SittingStore;
  log: SittingLog;
  invitations: InvitationStore;
  flags: FlagStore;
  cases: Cases;
  rosters: RosterStore;
  openBoxes: OpenBoxes;
  checkIns: CheckInStore;
  captures: Captures;
  rechecks: RecheckStore;
  faceStore: FaceStore;
}

/** Opens a centre's folder, and creates the centre there if it is new. */
export async function openRecords({ directory, keyFile = hubKeyFile }: RecordsPlace): Promise<Records> {
  const database = openDatabase(join(directory, databaseFile), migrations);
  try {
    const authority = await openAuthority(directory);
    const settings = new SettingStore(database);
    const keyPath = resolve(directory, keyFile);
    const stored = settings.get('keys');
    const { keys, newRecoveryKey } = stored ? { keys: stored, newRecoveryKey: null } : await createKeys(keyPath);
    const hubKey = await readHubKey(keyPath, keys.hubKey);
    const audit = new AuditLog(database, hubKey.auditKey, join(directory, auditHeadFile));
    if (!stored) {
      audit.restartMark();
      settings.set('keys', keys);
      audit.record(theHub, 'centre-created');
    }
    const keyring = new Keyring(database, keys);
    const vault = new Vault(database, hubKey.vaultKey);
    const flags = new FlagStore(database);
    const candidates = new CandidateStore(database, vault);
    return {
      ...{ directory, database, authority, hubKey, sealingKeys: keys, newRecoveryKey },
      ...{ settings, audit, keyring, vault, flags, candidates },
      accounts: new Accounts(database, keyring, audit),
      boxes: new Boxes(database, authority, audit),
      sittings: new SittingStore(database, hubKey.vaultKey),
      log: new SittingLog(database),
      atomically: (work) => database.transaction(work).immediate(),
      invitations: new InvitationStore(database),
      cases: new Cases({ database, flags, vault, audit, settings }),
      rosters: new RosterStore(database, candidates),
      openBoxes: new OpenBoxes(database, hubKey.vaultKey),
      checkIns: new CheckInStore(database, hubKey.vaultKey),
      captures: new Captures(database, vault),
      rechecks: new RecheckStore(database),
      faceStore: new FaceStore({ database, vault, hubKey }),
    };
  } catch (error) {
    database.close();
    throw error;
  }
}

async function createKeys(keyPath: string): Promise<{ keys: CentreKeys; newRecoveryKey: string }> {
  const [hub, clip, recovery] = await Promise.all([newKeyPair(), newKeyPair(), newKeyPair()]);
  try {
    writeWhole(keyPath, `${hub.privateKey}\n`);
  } catch (cause) {
    throw new UserError(`Cannot write ${keyPath}. Check that its folder exists and is writable.`, { cause });
  }
  const sealedClipKey = Buffer.from(await seal(recovery.publicKey, Buffer.from(clip.privateKey))).toString('base64');
  return {
    keys: { hubKey: hub.publicKey, clipKey: clip.publicKey, recoveryKey: recovery.publicKey, sealedClipKey },
    newRecoveryKey: recovery.privateKey,
  };
}
