import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { afterAll } from 'vitest';
import { drawCandidate, type Look, looks, type Pose } from '../../../rehearsal/draw.ts';

/** Drawn faces are much alike. These two are a mismatch on a re-check. */
export const [candidateLook, standInLook] = [looks[3], looks[4]];

export function drawn(look: Look, pose: Partial<Pose> = {}, seed = 0) {
  const { width, height, rgb } = drawCandidate(look, pose, seed);
  return sharp(rgb, { raw: { width, height, channels: 3 } });
}

export const blank = () =>
  sharp({ create: { width: 200, height: 200, channels: 3, background: 'grey' } })
    .jpeg()
    .toBuffer();

/** A folder that goes when the file's tests end. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'invigil-identity-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  function write(name: string, content: string | Uint8Array) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  }
  return { folder, write };
}
