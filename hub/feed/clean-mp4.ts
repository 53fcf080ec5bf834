import { type StdioOptions, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { type FileHandle, open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';

/** Copying takes well under a second; this is for a hub that is very busy. */
const timeoutMs = 30_000;

const remux = [
  ...['-nostdin', '-v', 'error', '-protocol_whitelist', 'file', '-f', 'mp4', '-codec_whitelist', 'h264'],
  // Left alone, ffmpeg turns a truncated clip into an empty one and reports success.
  ...['-xerror', '-abort_on', 'empty_output'],
  ...['-i', '/dev/fd/3', '-map', '0:v:0', '-c', 'copy', '-map_metadata', '-1', '-map_chapters', '-1'],
  // The first filter accepts only H.264. The second passes only slices and parameter sets, so no SEI text.
  ...['-bsf:v', 'h264_metadata,filter_units=pass_types=1|5|7|8'],
  // Moving the index to the front reopens the output, which only on Linux gives a position of its own.
  ...(process.platform === 'linux' ? ['-movflags', '+faststart'] : []),
  ...['-fflags', '+bitexact', '-f', 'mp4', '-y', '/dev/fd/4'],
];
const faultsOfTheClip =
  /Invalid data|End of file|corrupt input|Empty output|matches no streams|not supported by the bitstream|not on whitelist/;

/**
 * Copies a clip's pictures into a new file, leaving behind sound, subtitles, tags and dates. Null when it is not
 * H.264 in MP4. Throws when the fault is the hub's, so that the seat keeps the clip.
 */
export async function cleanMp4(mp4: Uint8Array, scratchDirectory: string, signal: AbortSignal): Promise<Buffer | null> {
  signal.throwIfAborted();
  const handles: FileHandle[] = [];
  // ffmpeg has to seek, so a pipe will not do. A file that has lost its name is freed however the hub ends.
  const namelessFile = async (): Promise<[ours: FileHandle, ffmpegs: FileHandle]> => {
    const path = join(scratchDirectory, `clip-${randomUUID()}`);
    try {
      for (const flags of ['wx+', 'r+']) handles.push(await open(path, flags, 0o600));
    } finally {
      await rm(path, { force: true });
    }
    return [handles[handles.length - 2], handles[handles.length - 1]];
  };
  try {
    const [sent, input] = await namelessFile();
    const [clean, output] = await namelessFile();
    await sent.writeFile(mp4);
    const stdio: StdioOptions = ['ignore', 'ignore', 'pipe', input.fd, output.fd];
    const ffmpeg = spawn('ffmpeg', remux, { stdio, signal, timeout: timeoutMs, killSignal: 'SIGKILL' });
    const [[code], complaint] = await Promise.all([once(ffmpeg, 'close'), text(ffmpeg.stderr as Readable)]);
    if (code === 0) return await clean.readFile();
    if (faultsOfTheClip.test(complaint)) return null;
    throw new Error(`ffmpeg could not copy the clip: ${complaint}`);
  } finally {
    await Promise.all(handles.map((handle) => handle.close()));
  }
}
