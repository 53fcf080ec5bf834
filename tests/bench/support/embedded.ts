import { embedAll } from '../../../hub/identity/embed-all.ts';
import { embedFile } from '../../../hub/identity/photo-files.ts';
import type { ReadFace } from '../../../vision/identity/photo-reader.ts';

/** The faces in some photos, by path, as the hub reads them. A photo without one is left out. */
export async function embedded(paths: readonly string[]): Promise<Map<string, ReadFace>> {
  const faces = new Map<string, ReadFace>();
  for await (const [path, read] of embedAll([...new Set(paths)], embedFile)) {
    if (typeof read !== 'string') faces.set(path, read);
  }
  return faces;
}
