#!/usr/bin/env node
import { Command } from 'commander';
import { UserError } from '../protocol/user-error.ts';
import { agentCommand } from './agent.ts';
import { analyzeCommand } from './analyze.ts';
import { demoCommand } from './demo.ts';

const program = new Command('invigil').description(
  'Exam-centre proctoring that shows the proctor what a candidate does, never who they are.',
);

// Each command imports its work inside its action, so that --help answers at once.
program.addCommand(demoCommand);
program.addCommand(agentCommand);
program.addCommand(analyzeCommand);

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  program.error(`error: ${error.message}`);
}
