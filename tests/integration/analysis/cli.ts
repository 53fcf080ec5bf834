import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { drawCandidate, looks, type Pose } from '../../../rehearsal/draw.ts';
import { startInvigil } from '../../support/running-command.ts';

export async function analyze(...args: string[]) {
  const { status, output } = startInvigil(['analyze', ...args]);
  return { status: await status, ...output };
}

export async function saveCandidate(path: string, pose: Partial<Pose>, seed = 0) {
  const { width, height, rgb } = drawCandidate(looks[0], pose, seed);
  mkdirSync(dirname(path), { recursive: true });
  await sharp(rgb, { raw: { width, height, channels: 3 } }).toFile(path);
}

export function readFrames(out: string) {
  return readFileSync(join(out, 'frames.jsonl'), 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}

export const readFlags = (out: string) => JSON.parse(readFileSync(join(out, 'flags.json'), 'utf8'));
