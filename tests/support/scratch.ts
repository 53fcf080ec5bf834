import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, onTestFinished } from 'vitest';

function folderUntil(end: (remove: () => void) => void) {
  // The privacy tests look for this prefix on the feed, as the sign of a leaked path.
  const folder = mkdtempSync(join(tmpdir(), 'invigil-hub-'));
  end(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A folder that goes when the test ends. */
export const scratchFolder = () => folderUntil(onTestFinished);

/** Gives paths in a folder that goes when the test file ends. */
export function scratchPaths() {
  const folder = folderUntil(afterAll);
  return (...names: string[]) => join(folder, ...names);
}
