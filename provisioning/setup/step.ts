import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { ROOT } from './paths.ts';
import { say } from './run.ts';

export interface Step {
  readonly name: string;
  /** Said when the step has work to do. */
  readonly doing: string;
  /** Files and folders, from the root. */
  readonly inputs: readonly string[];
  readonly output: string;
  build(): Promise<void>;
}

/** Builds, unless the inputs hold what they held at the last good build and every file that it made is still there. */
export async function runStep(step: Step, root = ROOT): Promise<void> {
  const stamp = join(root, 'build', 'stamps', step.name);
  const fingerprint = fingerprintOf(root, step.inputs);
  const [last, ...made] = existsSync(stamp) ? readFileSync(stamp, 'utf8').split('\n') : [];
  if (last === fingerprint && made.every((file) => existsSync(resolve(root, file)))) return;

  say(step.doing);
  // A build that is interrupted must not pass for the one before it.
  rmSync(stamp, { force: true });
  await step.build();
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(stamp, [fingerprint, ...filesUnder(root, step.output)].join('\n'));
}

/** By content, because a checkout changes files' times without changing them. */
function fingerprintOf(root: string, inputs: readonly string[]): string {
  const hash = createHash('sha256');
  for (const file of inputs.flatMap((input) => filesUnder(root, input))) {
    const content = readFileSync(resolve(root, file));
    hash.update(`${file}\0${content.length}\0`).update(content);
  }
  return hash.digest('hex');
}

function filesUnder(root: string, path: string): string[] {
  const found = statSync(resolve(root, path), { throwIfNoEntry: false });
  if (!found?.isDirectory()) return found ? [path] : [];
  return readdirSync(resolve(root, path))
    .sort()
    .flatMap((name) => filesUnder(root, join(path, name)));
}
