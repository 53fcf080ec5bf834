import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** Tests on real footage run only where INVIGIL_DATA names the evaluation folder. */
export const hasData = Boolean(process.env.INVIGIL_DATA);

function inside(variable: string, parts: string[]): string {
  const root = process.env[variable];
  if (!root) throw new Error(`Set ${variable} to its folder; docs/figures.md says what goes in it.`);
  const path = resolve(root, ...parts);
  if (!existsSync(path)) throw new Error(`${path} is missing; docs/figures.md says what goes in ${variable}.`);
  return path;
}

export const dataPath = (...parts: string[]) => inside('INVIGIL_DATA', parts);

/** Public sets that may be evaluated on but not passed on. Only benchmarks use them. */
export const restrictedDataPath = (...parts: string[]) => inside('INVIGIL_RESTRICTED_DATA', parts);
