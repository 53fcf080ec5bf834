import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const output = (command: string, ...args: string[]): string =>
  spawnSync(command, args, { encoding: 'utf8' }).stdout ?? '';

/** What a bundle built here asks of the machines that run it. */
export function describeMachine(): Record<'arch' | 'node' | 'glibc' | 'builtOn', string> {
  const release = existsSync('/etc/os-release') ? readFileSync('/etc/os-release', 'utf8') : '';
  const field = (name: string): string => new RegExp(`^${name}="?([^"\n]*)`, 'm').exec(release)?.[1] ?? 'unknown';
  return {
    arch: process.arch,
    node: process.versions.node,
    glibc: output('getconf', 'GNU_LIBC_VERSION').replace('glibc', '').trim(),
    builtOn: `${field('ID')} ${field('VERSION_ID')}`,
  };
}

/** The Debian packages that hold the libraries which a binary names. None where there is no dpkg. */
export function packagesLinkedBy(binary: string): string[] {
  const libraries = [...output('readelf', '-d', binary).matchAll(/\(NEEDED\).*\[(lib.+)\]/g)].map(([, name]) => name);
  const owners = output('dpkg-query', '--search', ...libraries.map((name) => `*-linux-gnu/${name}`));
  return [...owners.matchAll(/^([a-z0-9][a-z0-9.+-]+):/gm)].map(([, name]) => name);
}
