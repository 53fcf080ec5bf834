import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import sharp from 'sharp';
import { drawCandidate, looks, type Pose } from '../../../rehearsal/draw.ts';

export function startAnalyze(...args: string[]) {
  const child = spawn(process.execPath, ['dist/cli/main.js', 'analyze', ...args], { detached: true });
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { pid: child.pid as number, result: ended.then(([stdout, stderr, [status]]) => ({ status, stdout, stderr })) };
}

export const analyze = (...args: string[]) => startAnalyze(...args).result;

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
