#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { UserError } from '../protocol/user-error.ts';
import { CARRIED } from '../provisioning/setup/paths.ts';
import { VERSION } from '../provisioning/version.ts';
import { agentCommand } from './agent.ts';
import { analyzeCommand } from './analyze.ts';
import { auditCommand } from './audit.ts';
import { backupCommand } from './backup.ts';
import { checkConfigCommand } from './check-config.ts';
import { cohortCommand } from './cohort.ts';
import { demoCommand } from './demo.ts';
import { doctorCommand } from './doctor.ts';
import { enrolCommand } from './enrol.ts';
import { hubCommand } from './hub.ts';
import { initCommand } from './init.ts';
import { modelsCommand } from './models.ts';
import { readCardCommand } from './read-card.ts';
import { restoreCommand } from './restore.ts';
import { revokeCommand } from './revoke.ts';
import { rosterCommand } from './roster.ts';
import { statusCommand } from './status.ts';
import { tokenCommand } from './token.ts';
import { verifyCommand } from './verify.ts';

const program = new Command('invigil')
  .version(VERSION)
  .description('Exam-centre proctoring that shows the proctor what a candidate does, never who they are.');

// Each command imports its work inside its action, so that --help answers at once.
program.addCommand(demoCommand);
program.addCommand(agentCommand);
program.addCommand(analyzeCommand);
program.addCommand(verifyCommand);
program.addCommand(readCardCommand);
program.addCommand(rosterCommand);
program.addCommand(cohortCommand);
program.addCommand(modelsCommand);
program.addCommand(initCommand);
program.addCommand(hubCommand);
program.addCommand(tokenCommand);
program.addCommand(enrolCommand);
program.addCommand(revokeCommand);
program.addCommand(auditCommand);
program.addCommand(backupCommand);
program.addCommand(restoreCommand);
program.addCommand(doctorCommand);
program.addCommand(statusCommand);
program.addCommand(checkConfigCommand);

program.hook('preAction', async (_, command) => {
  if (!existsSync(CARRIED) || [analyzeCommand, verifyCommand, readCardCommand].includes(command)) return;
  await (await import('../provisioning/setup/first-run.ts')).fitSqliteToMachine();
});

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  program.error(`error: ${error.message}`);
}
