import { readFile, stat } from 'node:fs/promises';
import { type Unzipped, unzipSync } from 'fflate';
import { UserError } from '../../protocol/user-error.ts';
import { PHOTO_BYTES_AT_MOST } from './embedding-service.ts';
import { isPhotoName, type PhotoBytes, photosIn, readPhotoFile } from './photo-files.ts';

/** Photos by their paths within a folder or zip. */
export interface PhotoSource {
  readonly names: readonly string[];
  bytesOf(name: string): PhotoBytes | Promise<PhotoBytes>;
}

const GIGABYTE = 2 ** 30;
const IMPORT_LIMITS = { photos: 50_000, zipBytes: GIGABYTE, unpackedBytes: 2 * GIGABYTE };
/** Every unpacking reads the zip's whole directory, so photos are unpacked some at a time. */
const BATCH = { photos: 200, bytes: 64 * 2 ** 20 };

const refusal = (file: string, problem: string): UserError => new UserError(`${JSON.stringify(file)} ${problem}`);

function counted(file: string, names: readonly string[]): readonly string[] {
  if (names.length === 0) throw refusal(file, 'holds no photos. Give a folder or zip of JPEG or PNG files.');
  if (names.length > IMPORT_LIMITS.photos)
    throw refusal(file, `holds over ${IMPORT_LIMITS.photos} photos. Import it in parts.`);
  return names;
}

/** Nothing is written to disk, so a name in the zip is only ever a label. `file` is for messages. */
export function zipSource(zip: Uint8Array, file: string): PhotoSource {
  const unpack = (wanted: (name: string, size: number) => boolean): Unzipped | null => {
    try {
      return unzipSync(zip, {
        filter: ({ name, size, originalSize }) => wanted(name.replaceAll('\\', '/'), Math.max(size, originalSize)),
      });
    } catch {
      return null;
    }
  };
  const sizes = new Map<string, number>();
  let total = 0;
  let repeated: string | undefined;
  const listed = unpack((name, size) => {
    if (!isPhotoName(name)) return false;
    if (sizes.has(name)) repeated = name;
    sizes.set(name, size);
    if (size <= PHOTO_BYTES_AT_MOST) total += size;
    return false;
  });
  if (!listed) throw refusal(file, 'is neither a folder nor a sound zip file. Zip the photos again.');
  if (repeated) throw refusal(file, `holds ${JSON.stringify(repeated)} twice. Zip the photos again.`);
  if (total > IMPORT_LIMITS.unpackedBytes)
    throw refusal(file, 'unpacks to over 2 GB. Import it in parts, or as a folder.');
  const names = counted(file, [...sizes.keys()].sort());

  let batch = new Map<string, Uint8Array>();
  function unpackFrom(first: string): void {
    let room = BATCH.bytes;
    const following = names.slice(names.indexOf(first) + 1).slice(0, BATCH.photos);
    const wanted = new Set(
      following.filter((name) => {
        room -= sizes.get(name) ?? 0;
        return room > 0;
      }),
    );
    // One damaged entry fails the whole call, and must not cost its neighbours.
    const files = unpack((name) => name === first || wanted.has(name)) ?? unpack((name) => name === first) ?? {};
    batch = new Map(Object.entries(files).map(([name, bytes]) => [name.replaceAll('\\', '/'), bytes]));
  }
  return {
    names,
    bytesOf(name) {
      if ((sizes.get(name) ?? 0) > PHOTO_BYTES_AT_MOST) return 'too-large';
      if (!batch.has(name)) unpackFrom(name);
      return batch.get(name) ?? 'unreadable';
    },
  };
}

export async function openPhotos(path: string): Promise<PhotoSource> {
  const unreadable = (): never => {
    throw refusal(path, 'does not exist or cannot be read. Check the path.');
  };
  const file = await stat(path).catch(unreadable);
  if (!file.isFile())
    return { names: counted(path, await photosIn(path)), bytesOf: (name) => readPhotoFile(path, name) };
  if (file.size > IMPORT_LIMITS.zipBytes) throw refusal(path, 'is over 1 GB. Import it in parts, or as a folder.');
  return zipSource(await readFile(path).catch(unreadable), path);
}
