import { generateX25519Identity, identityToRecipient } from 'age-encryption';
import type { Database } from '../../protocol/database.ts';
import { seal, unseal } from '../../protocol/sealing.ts';
import { UserError } from '../../protocol/user-error.ts';
import { lock, unlock } from '../access/passphrases.ts';

export interface KeyPair {
  privateKey: string;
  publicKey: string;
}

export interface OfficerKey {
  publicKey: string;
  lockedKey: Buffer;
  clipKey: Buffer | null;
}

/** A wrong passphrase or recovery key, which counts towards the limit on guesses. */
export class WrongSecret extends UserError {}

export async function newKeyPair(): Promise<KeyPair> {
  const privateKey = await generateX25519Identity();
  return { privateKey, publicKey: await identityToRecipient(privateKey) };
}

/** Null for anything but the private half of `publicKey`. */
export async function checkedPrivateKey(typed: string, publicKey?: string): Promise<string | null> {
  const privateKey = typed.trim().toUpperCase();
  const derived = await Promise.resolve(privateKey)
    .then(identityToRecipient)
    .catch(() => null);
  return derived !== null && derived === (publicKey ?? derived) ? privateKey : null;
}

/**
 * The private clip key is stored only sealed: to the recovery key, and to each officer's own key, which their
 * passphrase locks. So it can be shared with a new officer without anyone learning another's passphrase.
 */
export class Keyring {
  readonly #database: Database;
  readonly #recovery: { recoveryKey: string; sealedClipKey: string };

  constructor(database: Database, recovery: { recoveryKey: string; sealedClipKey: string }) {
    this.#database = database;
    this.#recovery = recovery;
  }

  /** The officer's key under a new passphrase. One who has none gets a new key, as yet without the clip key. */
  async relock(officer: string, current: string, next: string): Promise<OfficerKey> {
    const held = this.#keyOf(officer);
    const privateKey = held && (await unlock(current, held.lockedKey));
    if (held && privateKey) return { ...held, lockedKey: await lock(next, privateKey) };
    const pair = await newKeyPair();
    return { publicKey: pair.publicKey, lockedKey: await lock(next, pair.privateKey), clipKey: null };
  }

  store(officer: string, { publicKey, lockedKey, clipKey }: OfficerKey): void {
    this.#database.prepare('REPLACE INTO officer_keys VALUES (?, ?, ?, ?)').run(officer, publicKey, lockedKey, clipKey);
  }

  forget(officer: string): void {
    this.#database.prepare('DELETE FROM officer_keys WHERE account = ?').run(officer);
  }

  /** The private clip key. Use it and let it go. */
  async unlock(officer: string, passphrase: string): Promise<string> {
    const held = this.#keyOf(officer);
    if (!held?.clipKey) {
      throw new UserError('You do not hold the clip key. Ask an officer to share it, or use the recovery key.');
    }
    const privateKey = await unlock(passphrase, held.lockedKey);
    const clipKey = privateKey && (await unseal(privateKey, held.clipKey));
    if (!clipKey) throw new WrongSecret('That is not your passphrase. Try again.');
    return clipKey.toString();
  }

  async recover(typed: string): Promise<string> {
    const privateKey = await checkedPrivateKey(typed, this.#recovery.recoveryKey);
    const clipKey = privateKey && (await unseal(privateKey, Buffer.from(this.#recovery.sealedClipKey, 'base64')));
    if (!clipKey) throw new WrongSecret("That is not this centre's recovery key. Check it against the printed one.");
    return clipKey.toString();
  }

  /** Returns the write, for the caller to commit together with its audit entry. */
  async share(officer: string, clipKey: string): Promise<() => void> {
    const held = this.#keyOf(officer);
    if (!held)
      throw new UserError(`${officer} is not an officer with a passphrase of their own. Have them sign in first.`);
    const sealed = await seal(held.publicKey, Buffer.from(clipKey));
    const update = this.#database.prepare('UPDATE officer_keys SET clip_key = ? WHERE account = ? AND public_key = ?');
    return () => void update.run(sealed, officer, held.publicKey);
  }

  #keyOf(officer: string): OfficerKey | undefined {
    return this.#database
      .prepare<[string], OfficerKey>(
        'SELECT public_key AS publicKey, locked_key AS lockedKey, clip_key AS clipKey FROM officer_keys WHERE account = ?',
      )
      .get(officer);
  }
}
