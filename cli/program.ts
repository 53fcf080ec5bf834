import { Command } from 'commander';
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

/** Each command imports its work inside its action, so that --help answers at once. docs/cli.md describes them all. */
export const program = new Command('invigil')
  .version(VERSION)
  .description('Exam-centre proctoring that shows the proctor what a candidate does, never who they are.');

for (const command of [
  demoCommand,
  agentCommand,
  analyzeCommand,
  verifyCommand,
  readCardCommand,
  rosterCommand,
  cohortCommand,
  modelsCommand,
  initCommand,
  hubCommand,
  tokenCommand,
  enrolCommand,
  revokeCommand,
  auditCommand,
  backupCommand,
  restoreCommand,
  doctorCommand,
  statusCommand,
  checkConfigCommand,
])
  program.addCommand(command);

/** As it is typed after `invigil`, such as `roster check`. */
export function wordsOf(command: Command): string[] {
  return command.parent ? [...wordsOf(command.parent), command.name()] : [];
}
