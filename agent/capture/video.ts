import { access, constants, stat } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { UserError } from '../../protocol/user-error.ts';
import { decode } from './decode.ts';
import { startFfmpeg } from './ffmpeg.ts';
import { fileProblem, quoted } from './file-problem.ts';
import type { FrameSource } from './frames.ts';

/** What the demuxers say of a file that stops early. They still exit with 0 and decode the part that is there. */
const CUT_SHORT = /partial file|moov atom not found|ended prematurely|Truncating packet|Packet corrupt/i;
/** ffmpeg can draw a text file as if it were a video. */
const TEXT_CODECS = /^(ansi|bintext|xbin|idf)$/;
const IMAGE_FORMATS = /^image2$|_pipe$/;
/** Containers round their durations, and a last frame may be shown for a while. */
const SHORTFALL_SECONDS = 1;

/** Offline, decoding is the slowest part for large videos. More threads than this only outrun the pipeline. */
const OFFLINE_THREADS = 4;

interface Probe {
  readonly streams?: readonly { codec_name?: string; duration?: string }[];
  readonly format?: { format_name: string; duration?: string };
}

/** ffmpeg's input options for a path. No name can pass for an option or address, and no playlist can reach out. */
export function fileInput(path: string): string[] {
  return ['-protocol_whitelist', 'file', '-i', `file:${resolve(path)}`];
}

export async function openVideo(path: string, fps: number, live = false, longSide?: number): Promise<FrameSource> {
  const seconds = await checkVideo(path);
  const expectedFrames = seconds > 0 ? Math.ceil(seconds * fps) : undefined;
  return decode({
    input: fileInput(path),
    fps,
    longSide,
    threads: live ? 1 : Math.min(OFFLINE_THREADS, availableParallelism()),
    expectedFrames,
    checkEnd({ ok, log }, frames) {
      const endedEarly = /error|invalid/i.test(log) && frames / fps < seconds - SHORTFALL_SECONDS;
      if (ok && frames > 0 && !endedEarly) return;
      const reached = (frames / fps).toFixed(1);
      throw new UserError(`${quoted(path)} cannot be decoded past ${reached} s. Copy or export the video again.`);
    },
  });
}

/** Reads the whole container without decoding it, so a bad file is refused before any work. Gives its seconds, or NaN. */
async function checkVideo(path: string): Promise<number> {
  const name = quoted(path);
  const file = await stat(path).catch(fileProblem(path));
  if (!file.isFile()) throw new UserError(`${name} is not a file. Give the path of a video.`);
  if (file.size === 0) throw new UserError(`${name} is empty. Copy or export the video again.`);
  await access(path, constants.R_OK).catch(fileProblem(path));

  const ffprobe = startFfmpeg('ffprobe', [
    ...['-select_streams', 'V:0', '-count_packets', '-of', 'json'],
    ...['-show_entries', 'stream=codec_name,duration:format=format_name,duration', ...fileInput(path)],
  ]);
  const [report, { ok, log }] = await Promise.all([text(ffprobe.stdout), ffprobe.exit]);
  const { streams: [video] = [], format }: Probe = ok ? JSON.parse(report) : {};
  // With any bytes under an .mp4 name ffprobe guesses at MP4, says that it is guessing, and misses the index too.
  if (CUT_SHORT.test(log) && !/detected only with low score/.test(log)) {
    throw new UserError(`${name} is truncated or damaged: part of the video is missing. Copy or export it again.`);
  }
  if (!video || !format || TEXT_CODECS.test(video.codec_name ?? '')) {
    throw new UserError(`${name} is not a video. Give a video file such as MP4, WebM, MOV, MKV or AVI.`);
  }
  if (IMAGE_FORMATS.test(format.format_name)) {
    throw new UserError(`${name} is an image, not a video. Give a video, or the folder that holds the images.`);
  }
  return Number(video.duration ?? format.duration);
}
