import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RunningProgram } from '../support/running-command.ts';
import { specimen } from '../support/running-seat.ts';

/** JPEG and MP4 as bytes or in base64, and the candidate's name and number, in any file or log of a seat. */
export function plainTraces({ folder, output }: RunningProgram & { folder: string }, ...secrets: string[]) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const texts = files
    .filter(({ name }) => name !== 'agent.json')
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'));
  const marks = [
    '\xff\xd8\xff\xdb\x00',
    '/9j/2wB',
    'avc1\0\0\0\0\0\0\0\x01\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x02\x80',
    ...Object.values(specimen),
    ...secrets,
  ];
  return marks.filter((mark) => [...texts, output.stderr].some((text) => text.includes(mark)));
}
