/** A command that the kernel kills when this process dies, which a child that has hung could not see to itself. */
export function tiedToParent(...command: string[]): string[] {
  return process.platform === 'linux' ? ['setpriv', '--pdeathsig', 'KILL', ...command] : command;
}
