import { execFileSync } from 'node:child_process';
import { expect } from 'vitest';
import { UserError } from '../../../protocol/user-error.ts';
import type { Picture } from '../../../vision/frame.ts';
import { descendantsOf } from '../../support/running-command.ts';

export function ffmpeg(...args: string[]) {
  return execFileSync('ffmpeg', ['-v', 'error', '-nostdin', '-y', ...args]);
}

const GREY_PER_SECOND = 50;

/** ffmpeg's input for a card: red at the top left, blue at the top right, and below them a grey that tells the time. */
export function testCard({ size = '320x240', fps = 10, seconds = 2, filter = 'null' } = {}) {
  const grey = `20+${GREY_PER_SECOND}*mod(T,4)`;
  const paint = (top: string) => `'if(lt(Y,H/2),255*${top},${grey})'`;
  const card = `color=s=16x16:r=${fps}:d=${seconds},format=gbrp,geq=r=${paint('lt(X,W/2)')}:g=${paint('0')}:b=${paint('gte(X,W/2)')}`;
  return ['-f', 'lavfi', '-i', `${card},scale=${size}:flags=neighbor,setsar=1,${filter}`];
}

export const H264 = ['-c:v', 'libx264', '-preset', 'ultrafast', '-pix_fmt', 'yuv420p'];

export function pixelAt({ width, height, rgb }: Picture, x: number, y: number) {
  const at = 3 * (Math.floor(y * height) * width + Math.floor(x * width));
  return [...rgb.subarray(at, at + 3)];
}

export function colourAt(picture: Picture, x: number, y: number) {
  const [red, , blue] = pixelAt(picture, x, y);
  if (Math.abs(red - blue) < 100) return 'grey';
  return red > blue ? 'red' : 'blue';
}

export const secondsShown = (picture: Picture) => (pixelAt(picture, 0.5, 0.8)[1] - 20) / GREY_PER_SECOND;

export async function take<Item>(items: AsyncIterable<Item>, count = Infinity) {
  const taken: Item[] = [];
  for await (const item of items) if (taken.push(item) >= count) break;
  return taken;
}

/** The one line of the UserError that the work must end in. */
export async function refusal(work: Promise<unknown>) {
  const error = await work.then(
    () => null,
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).not.toContain('\n');
  return error.message as string;
}

/** The ffmpeg processes that still run under a process. */
export const ffmpegsOf = (pid = process.pid) => descendantsOf(pid).filter(({ args }) => args.startsWith('ffmpeg '));
