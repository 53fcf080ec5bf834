import { type ExecFileException, execFile } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** Copying takes well under a second; this is for a hub that is very busy. */
const timeoutMs = 30_000;

const remux = [
  ...['-nostdin', '-v', 'error', '-protocol_whitelist', 'file', '-f', 'mp4', '-codec_whitelist', 'h264'],
  // Left alone, ffmpeg turns a truncated clip into an empty one and reports success.
  ...['-xerror', '-abort_on', 'empty_output'],
  ...['-i', 'sent.mp4', '-map', '0:v:0', '-c', 'copy', '-map_metadata', '-1', '-map_chapters', '-1'],
  // The first filter accepts only H.264. The second passes only slices and parameter sets, so no SEI text.
  ...['-bsf:v', 'h264_metadata,filter_units=pass_types=1|5|7|8'],
  ...['-fflags', '+bitexact', '-movflags', '+faststart', 'clean.mp4'],
];
const faultsOfTheClip =
  /Invalid data|End of file|corrupt input|Empty output|matches no streams|not supported by the bitstream|not on whitelist/;

/**
 * Copies a clip's pictures into a new file, leaving behind sound, subtitles, tags and dates. Null when it is not
 * H.264 in MP4. Throws when the fault is the hub's, so that the seat keeps the clip.
 */
export async function cleanMp4(mp4: Uint8Array, scratchDirectory: string, signal: AbortSignal): Promise<Buffer | null> {
  const cwd = await mkdtemp(join(scratchDirectory, 'clip-'));
  try {
    await writeFile(join(cwd, 'sent.mp4'), mp4);
    await promisify(execFile)('ffmpeg', remux, { cwd, signal, timeout: timeoutMs, killSignal: 'SIGKILL' });
    return await readFile(join(cwd, 'clean.mp4'));
  } catch (error) {
    const { stderr = '' } = error as ExecFileException;
    if (faultsOfTheClip.test(stderr)) return null;
    throw error;
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}
