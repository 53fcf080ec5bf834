import { randomUUID } from 'node:crypto';
import { renameSync, writeFileSync } from 'node:fs';

/** Replaces a small file so that a crash leaves the old content or the new. Only its owner may read it by default. */
export function writeWhole(file: string, content: string | Uint8Array, mode = 0o600): void {
  const part = `${file}.${randomUUID()}.part`;
  writeFileSync(part, content, { mode, flush: true });
  renameSync(part, file);
}
