import { hkdfSync } from 'node:crypto';
import { access, constants, mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MODELS, type ModelName, modelVersion } from '../../models/manifest.ts';
import { UserError } from '../../protocol/user-error.ts';
import { VERSION } from '../../provisioning/version.ts';
import { fromBase64, toBase64 } from '../../vision/identity/embedding.ts';
import { decrypt, encrypt } from '../vault/cipher.ts';
import type { Sample } from './scorer.ts';

/** What another release or model made of a photo is never used. */
const READER = [VERSION, ...(Object.keys(MODELS) as ModelName[]).map(modelVersion)].join();
const BYTES = { name: 16, key: 32 };

/**
 * Faces from earlier runs. Each entry's name and key are derived from its photo's bytes, so it tells nothing to someone
 * who lacks that photo, and deleting the photo erases it.
 */
export class FaceCache {
  readonly #folder: string;

  private constructor(folder: string) {
    this.#folder = folder;
  }

  static async open(folder: string): Promise<FaceCache> {
    try {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      await access(folder, constants.W_OK);
    } catch {
      throw new UserError(`${JSON.stringify(folder)} is not a folder that can be written to. Give another cache.`);
    }
    return new FaceCache(folder);
  }

  /** An entry that is missing or damaged is made by `read`. One that cannot be written only costs the next run time. */
  async get<Problem extends string>(
    photo: Uint8Array,
    read: () => Promise<Sample | Problem>,
  ): Promise<Sample | Problem> {
    const secret = Buffer.from(hkdfSync('sha256', photo, READER, 'invigil face cache', BYTES.name + BYTES.key));
    const [name, key] = [secret.toString('hex', 0, BYTES.name), secret.subarray(BYTES.name)];
    const file = join(this.#folder, name);
    try {
      const { embedding, quality } = JSON.parse(String(decrypt(key, name, await readFile(file))));
      return { embedding: fromBase64(embedding), quality };
    } catch {
      const face = await read();
      if (typeof face === 'string') return face;
      const entry = Buffer.from(JSON.stringify({ embedding: toBase64(face.embedding), quality: face.quality }));
      await writeFile(file, encrypt(key, name, entry), { mode: 0o600 }).catch(() => {});
      return face;
    }
  }
}
