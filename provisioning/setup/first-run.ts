import { accessSync, constants } from 'node:fs';
import { UserError } from '../../protocol/user-error.ts';
import { buildSqlite, sqliteLoads } from './addons.ts';
import { CARRIED } from './paths.ts';
import { COMPILER, installLacking } from './system.ts';

/** The package holds SQLite as compiled where it was packed. Another Node or processor needs it compiled again. */
export async function fitSqliteToMachine(): Promise<void> {
  if (sqliteLoads()) return;
  try {
    accessSync(CARRIED, constants.W_OK);
  } catch {
    throw new UserError(`SQLite must be compiled for this Node. Run "invigil doctor" once as the owner of ${CARRIED}.`);
  }
  await installLacking(COMPILER);
  await buildSqlite();
}
