import type { Command } from 'commander';
import { program } from '../../cli/program.ts';

/** The program, and every command and subcommand under it. */
export const allCommands = (command: Command = program): Command[] => [
  command,
  ...command.commands.flatMap((each) => allCommands(each)),
];
