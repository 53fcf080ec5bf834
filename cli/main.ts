#!/usr/bin/env node
import { Command } from 'commander';
import { UserError } from '../protocol/user-error.ts';

const program = new Command('invigil').description(
  'Exam-centre proctoring that shows the proctor what a candidate does, never who they are.',
);

// Each command imports its work inside its action, so that --help answers at once.

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  program.error(`error: ${error.message}`);
}
