import { Command } from 'commander';
import type { VerifyOptions } from '../hub/identity/verify.ts';
import { photoProgress } from './photo-progress.ts';

export const verifyCommand = new Command('verify')
  .description('compare pairs of face photos, and print a JSON line for each: match, review, mismatch or no-face')
  .argument('<pairs.csv>', 'columns reference,probe: paths of images, relative to the CSV')
  .option('--cohort <dir>', "a folder of the centre's enrolment photos, to normalise the scores against")
  .option('--cache <dir>', 'keep faces here for later runs, each encrypted so that only its own photo opens it')
  .action(async (csv: string, options: VerifyOptions) => {
    const { verifyPairs } = await import('../hub/identity/verify.ts');
    for await (const pair of verifyPairs(csv, options, photoProgress())) console.log(JSON.stringify(pair));
  });
