import { existsSync } from 'node:fs';
import { lstat, mkdir, mkdtemp, readFile, realpath, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { UserError } from '../../protocol/user-error.ts';
import { fileProblem, quoted } from '../capture/file-problem.ts';

export const OUTPUTS = {
  video: 'hidden.mp4',
  stills: 'hidden',
  frames: 'frames.jsonl',
  flags: 'flags.json',
  report: 'report.html',
} as const;

/** Lists what the last analysis wrote here, which is all that the next one may replace or delete. */
const LEDGER = '.invigil-outputs';
const OUTPUT_NAME = /^(hidden\.mp4|frames\.jsonl|flags\.json|report\.html|hidden\/[^/]+\.jpg)$/;

/**
 * Has `write` fill a scratch folder and name its files, then moves them into `out` in place of the last analysis.
 * Until then `out` is untouched, so a failure neither leaves part of a result nor costs the earlier one.
 * `planned` names the files known in advance, so that a clash is refused before the work rather than after it.
 */
export async function replaceOutputs(
  out: string,
  { input, planned }: { input: string; planned: readonly string[] },
  write: (scratch: string) => Promise<readonly string[]>,
): Promise<void> {
  const created = await mkdir(out, { recursive: true }).catch(fileProblem(out));
  const scratch = await mkdtemp(join(out, '.unfinished-')).catch(fileProblem(out));
  try {
    await refuseOwnOutput(out, input);
    await refuseStrangers(out, planned);
    const written = await write(scratch).catch(fileProblem(out));
    await refuseStrangers(out, written);
    await moveIn(out, scratch, written).catch(fileProblem(out));
  } finally {
    await rm(scratch, { recursive: true, force: true });
    if (created) await removeIfEmpty(out);
  }
}

async function earlierOutputs(out: string): Promise<string[]> {
  const ledger = join(out, LEDGER);
  const names = existsSync(ledger) ? (await readFile(ledger, 'utf8')).split('\0') : [];
  return names.filter((name) => OUTPUT_NAME.test(name));
}

async function refuseOwnOutput(out: string, input: string): Promise<void> {
  const [folder, source] = await Promise.all([realpath(out), realpath(input)]);
  if (source === join(folder, OUTPUTS.video) || source === join(folder, OUTPUTS.stills)) {
    throw new UserError(`The results would replace the input ${quoted(input)}. Choose another folder for --out.`);
  }
}

async function refuseStrangers(out: string, names: readonly string[]): Promise<void> {
  const ours = new Set(await earlierOutputs(out));
  for (const name of names.filter((name) => !ours.has(name))) {
    const path = join(out, name);
    const taken = await lstat(path).catch((error: NodeJS.ErrnoException) =>
      error.code === 'ENOENT' ? null : fileProblem(dirname(path))(error),
    );
    if (taken) {
      throw new UserError(`${quoted(path)} is not from an earlier analysis. Move it, or choose another --out folder.`);
    }
  }
}

async function moveIn(out: string, scratch: string, names: readonly string[]): Promise<void> {
  // The old result goes first and the report is the last to arrive, so a crash cannot leave a mix of two.
  for (const name of (await earlierOutputs(out)).reverse()) await rm(join(out, name), { force: true });
  await removeIfEmpty(join(out, OUTPUTS.stills));
  await writeFile(join(out, LEDGER), names.join('\0'));
  for (const folder of new Set(names.map(dirname))) await mkdir(resolve(out, folder), { recursive: true });
  for (const name of names) await rename(join(scratch, name), join(out, name));
}

function removeIfEmpty(folder: string): Promise<void> {
  return rmdir(folder).catch(() => {});
}
