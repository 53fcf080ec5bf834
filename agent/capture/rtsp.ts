import { UserError } from '../../protocol/user-error.ts';
import { decode } from './decode.ts';
import type { FrameSource } from './frames.ts';
import { followLive } from './live.ts';

const PROBLEMS: readonly (readonly [RegExp, string])[] = [
  [/401 Unauthorized|403 Forbidden/, 'refused the user name or password. Check them.'],
  [/404 Not Found/, 'has nothing at that path. Check the address.'],
  [/Connection refused|No route|unreachable|Failed to resolve/, 'cannot be reached. Check its address and its power.'],
];

export async function openRtsp(url: string, fps: number, longSide?: number): Promise<FrameSource> {
  const address = URL.parse(url);
  // An unescaped / ? or # in a password moves part of it into the host, which messages show.
  const ambiguous = address && `${address.pathname}${address.search}${address.hash}`.includes('@');
  if (!address || !/^rtsps?:$/.test(address.protocol) || !address.host || ambiguous) {
    throw new UserError(
      'The stream address is not valid. Write rtsp://user:password@host:port/path, with symbols percent-encoded.',
    );
  }
  // Some cameras take the password in the path or query, so messages name the host alone.
  const name = `The stream at ${address.host}`;
  const stream = decode({
    input: [
      '-rtsp_transport',
      'tcp',
      '-allowed_media_types',
      'video',
      '-analyzeduration',
      '500000',
      '-i',
      address.href,
    ],
    fps,
    longSide,
    checkEnd({ log }, frames) {
      if (frames > 0) throw new UserError(`${name} stopped. Check the camera and the network.`);
      const problem = PROBLEMS.find(([sign]) => sign.test(log))?.[1] ?? 'gave no video. Check the address.';
      throw new UserError(`${name} ${problem}`);
    },
  });
  return followLive(stream, fps, name);
}
