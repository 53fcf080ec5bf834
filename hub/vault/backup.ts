import { createReadStream, createWriteStream, existsSync, readdirSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rename, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Decrypter, Encrypter } from 'age-encryption';
import { UserError } from '../../protocol/user-error.ts';
import { writeWhole } from '../../protocol/write-whole.ts';
import { auditHeadFile } from '../audit/audit-log.ts';
import { theCommandLine } from '../audit/events.ts';
import { databaseFile, openRecords, type Records } from '../records.ts';
import { settingsFile } from '../settings.ts';
import { hubKeyFile } from './hub-key.ts';
import { checkedPrivateKey } from './keyring.ts';

/** A backup is one age file, sealed to the recovery key. Inside are a line of JSON with these, then the database. */
const smallFiles = ['ca.pem', 'ca-key.pem', hubKeyFile, settingsFile, auditHeadFile] as const;
type SmallFiles = Record<(typeof smallFiles)[number], string>;
const snapshotPrefix = 'snapshot-';

/** Safe beside a running hub: it copies one moment of the database, and holds up no writer. */
export async function backUp(records: Records, file: string): Promise<void> {
  const { directory, database, authority, hubKey, audit } = records;
  if (existsSync(file)) throw new UserError(`${file} exists already. Name a new file.`);
  // One left by a killed backup would keep what has been erased since.
  for (const name of readdirSync(directory).filter((name) => name.startsWith(snapshotPrefix))) {
    await rm(join(directory, name), { recursive: true, force: true });
  }
  // Where the hub's key was kept is a fact about this machine, and not about the next.
  const settings = { ...JSON.parse(await readFile(join(directory, settingsFile), 'utf8')), keyFile: undefined };
  const small: SmallFiles = {
    'ca.pem': authority.cert,
    'ca-key.pem': authority.key,
    [hubKeyFile]: `${hubKey.privateKey}\n`,
    [settingsFile]: `${JSON.stringify(settings, null, 2)}\n`,
    // Read before the snapshot, so that it is never ahead of it.
    [auditHeadFile]: await readFile(join(directory, auditHeadFile), 'utf8').catch(() => ''),
  };
  const folder = await mkdtemp(join(directory, snapshotPrefix));
  try {
    const snapshot = join(folder, databaseFile);
    database.prepare('VACUUM INTO ?').run(snapshot);
    const plain = async function* (): AsyncGenerator<Uint8Array> {
      yield Buffer.from(`${JSON.stringify(small)}\n`);
      yield* createReadStream(snapshot);
    };
    const encrypter = new Encrypter();
    encrypter.addRecipient(records.sealingKeys.recoveryKey);
    const sealed = await encrypter.encrypt(Readable.toWeb(Readable.from(plain())) as ReadableStream<Uint8Array>);
    await pipeline(sealed, createWriteStream(`${file}.part`, { mode: 0o600, flush: true }));
    await rename(`${file}.part`, file);
  } catch (cause) {
    await rm(`${file}.part`, { force: true }).catch(() => {});
    const { code } = cause as NodeJS.ErrnoException;
    throw new UserError(`Cannot write ${file} (${code}). Check the folder, and the space there and on the hub.`, {
      cause,
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
  audit.record(theCommandLine, 'backup-made');
}

/** Makes a hub's folder from a backup. The folder appears whole or not at all, and none is ever overwritten. */
export async function restore(file: string, recoveryKey: string, directory: string): Promise<void> {
  if (existsSync(directory) && readdirSync(directory).length > 0) {
    throw new UserError(`${directory} is not empty. Restore into a new folder, and move the old one away yourself.`);
  }
  if (!existsSync(file)) throw new UserError(`There is no file ${file}. Check its name.`);
  const privateKey = await checkedPrivateKey(recoveryKey);
  if (!privateKey)
    throw new UserError('That is not a recovery key. It starts with AGE-SECRET-KEY-1; check for a slip.');
  await mkdir(dirname(resolve(directory)), { recursive: true });
  const folder = await mkdtemp(`${resolve(directory)}.part-`);
  try {
    await unpackInto(folder, file, privateKey).catch((cause: unknown) => {
      const why = (cause as NodeJS.ErrnoException).syscall
        ? String(cause)
        : 'it is damaged, or the recovery key is not its own';
      throw new UserError(`Cannot restore ${file}: ${why}. Check the key, or try another backup.`, { cause });
    });
    const { database, audit } = await openRecords({ directory: folder });
    database.exec('DELETE FROM staff_sessions; DELETE FROM box_tokens');
    audit.record(theCommandLine, 'backup-restored');
    database.close();
    await rename(folder, directory);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function unpackInto(folder: string, file: string, privateKey: string): Promise<void> {
  const decrypter = new Decrypter();
  decrypter.addIdentity(privateKey);
  const plain = await decrypter.decrypt(Readable.toWeb(createReadStream(file)) as ReadableStream<Uint8Array>);
  let line = Buffer.alloc(0);
  const afterFirstLine = async function* (chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      const lineEnd = line.at(-1) === 0x0a ? 0 : chunk.indexOf(0x0a) + 1 || chunk.length;
      line = Buffer.concat([line, chunk.subarray(0, lineEnd)]);
      yield chunk.subarray(lineEnd);
    }
  };
  await pipeline(plain, afterFirstLine, createWriteStream(join(folder, databaseFile), { mode: 0o600, flush: true }));
  const small: SmallFiles = JSON.parse(line.toString());
  for (const name of smallFiles) writeWhole(join(folder, name), small[name], name === 'ca.pem' ? 0o644 : 0o600);
}
