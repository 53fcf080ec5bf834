import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../../provisioning/setup/paths.ts';
import { dataPath } from '../../support/data.ts';

const FOLDER = join(ROOT, 'build/bench');

/** A file that ffmpeg makes once, and later runs find. */
export function made(name: string, options: () => string[], input?: Uint8Array) {
  const [path, part] = [join(FOLDER, name), join(FOLDER, `part-${name}`)];
  if (existsSync(path)) return path;
  mkdirSync(FOLDER, { recursive: true });
  execFileSync('ffmpeg', ['-v', 'error', '-y', ...options(), part], { input });
  renameSync(part, path);
  return path;
}

/** ffmpeg's filters for a picture of that `width:height`, with grey bars where the shape differs. */
export const fitted = (size: string, fps: number) =>
  `fps=${fps},scale=${size}:force_original_aspect_ratio=decrease,pad=${size}:-1:-1:gray,setsar=1`;

export const AS_WEBCAM = ['-an', '-c:v', 'mjpeg', '-q:v', '3', '-pix_fmt', 'yuvj422p'];

/** Evaluation videos one after another, as a webcam gives them: 640×480 Motion JPEG at 10 frames a second. */
export function webcamVideo(...names: string[]) {
  const parts = names.map((_, at) => `[${at}:v]${fitted('640:480', 10)}[v${at}];`).join('');
  return made(`${names.join('+')}.avi`, () => [
    ...names.flatMap((name) => ['-i', dataPath('videos', `${name}.mp4`)]),
    ...['-filter_complex', `${parts}${names.map((_, at) => `[v${at}]`).join('')}concat=n=${names.length}`],
    ...AS_WEBCAM,
  ]);
}
