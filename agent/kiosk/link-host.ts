// Chromium's native messaging host for the extension: it answers any message with the kiosk's link, from the file
// that is its first argument. A page cannot start it, and the file's permissions keep out other users.
import { readFileSync } from 'node:fs';
import { endianness } from 'node:os';

function readLink(file: string): string | null {
  try {
    return readFileSync(file, 'utf8').trim();
  } catch {
    return null;
  }
}

process.stdin.once('data', () => {
  const answer = Buffer.from(JSON.stringify({ link: readLink(process.argv[2]) }));
  const length = Buffer.alloc(4);
  length[`writeUInt32${endianness()}`](answer.length);
  process.stdout.write(Buffer.concat([length, answer]), () => process.exit(0));
});
