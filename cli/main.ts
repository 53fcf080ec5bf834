#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { UserError } from '../protocol/user-error.ts';
import { CARRIED } from '../provisioning/setup/paths.ts';
import { program, wordsOf } from './program.ts';

/** These run on an office's or an auditor's machine, which need not have a compiler. */
const WITHOUT_SQLITE = ['analyze', 'verify', 'read-card', 'roster check', 'audit pack'];

program.hook('preAction', async (_, command) => {
  if (!existsSync(CARRIED) || WITHOUT_SQLITE.includes(wordsOf(command).join(' '))) return;
  await (await import('../provisioning/setup/first-run.ts')).fitSqliteToMachine();
});

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  program.error(`error: ${error.message}`);
}
