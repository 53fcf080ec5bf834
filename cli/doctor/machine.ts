import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { ModelName } from '../../models/manifest.ts';
import { Model } from '../../models/runtime/model.ts';
import { type Check, fail, failure, ok, warn } from './check.ts';

export const SET_CLOCK = 'Run the playbook again, or "chronyc makestep". If it recurs, change the clock battery.';
const REINSTALL = 'Install the bundle again, or in a checkout run "npm run build".';

export async function checkModels(names: readonly ModelName[]): Promise<Check> {
  try {
    for (const name of names) await (await Model.load(name)).run(() => {});
    return ok('models', `All ${names.length} load and run.`);
  } catch (error) {
    return { ...failure('models', error, REINSTALL), fix: REINSTALL };
  }
}

/** For want of another clock to compare with. `notBeforeMs` is a time that is known to have passed. */
export async function checkOwnClock(notBeforeMs = 0): Promise<Check> {
  const now = new Date().toISOString();
  if (Date.now() < notBeforeMs) return fail('clock', `It reads ${now}, before its certificate was issued.`, SET_CLOCK);
  const ask = promisify(execFile)('timedatectl', ['show', '--property=NTPSynchronized', '--value'], { timeout: 5000 });
  const { stdout } = await ask.catch(() => ({ stdout: '' }));
  if (stdout.trim() === 'yes') return ok('clock', 'In step with its time source.');
  return warn('clock', `It reads ${now}, and is not known to follow a time source.`, SET_CLOCK);
}
