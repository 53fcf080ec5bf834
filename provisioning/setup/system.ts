import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { UserError } from '../../protocol/user-error.ts';
import { run, SHOWN, say } from './run.ts';

const INSTALL_COMMANDS = {
  'apt-get': 'sudo apt-get install',
  dnf: 'sudo dnf install',
  pacman: 'sudo pacman -S',
  brew: 'brew install',
} as const;
type Manager = keyof typeof INSTALL_COMMANDS;

/** A program on the PATH or a file, with the package that holds it: Debian's name, then any that differ. */
export interface Need extends Partial<Record<Manager, string>> {
  readonly sign: string;
  readonly 'apt-get': string;
}

export const OPENCV_HEADERS = '/usr/include/opencv4';

export const FFMPEG: Need = { sign: 'ffmpeg', 'apt-get': 'ffmpeg' };
/** Ties each ffmpeg's life to its parent's, on Linux. */
export const SETPRIV: Need = { sign: 'setpriv', 'apt-get': 'util-linux' };
/** Takes `invigil doctor`'s test shot. */
export const FSWEBCAM: Need = { sign: 'fswebcam', 'apt-get': 'fswebcam' };
export const OPENSSL: Need = { sign: 'openssl', 'apt-get': 'openssl' };
export const PS: Need = { sign: 'ps', 'apt-get': 'procps', dnf: 'procps-ng', pacman: 'procps-ng' };
export const CHROMIUM: Need = { sign: 'chromium', 'apt-get': 'chromium' };
export const COMPILER: readonly Need[] = [
  { sign: 'g++', 'apt-get': 'g++', dnf: 'gcc-c++', pacman: 'gcc', brew: 'gcc' },
  { sign: 'make', 'apt-get': 'make' },
  { sign: 'python3', 'apt-get': 'python3', pacman: 'python' },
];
export const MQTT_CLIENTS: Need = {
  sign: 'mosquitto_sub',
  'apt-get': 'mosquitto-clients',
  dnf: 'mosquitto',
  pacman: 'mosquitto',
  brew: 'mosquitto',
};
/** Debian puts it in /usr/sbin, which is not on an ordinary user's PATH. `mosquitto_passwd` comes with it. */
export const MQTT_BROKER: Need = { sign: 'mosquitto_passwd', 'apt-get': 'mosquitto' };
export const OPENCV: Need = {
  sign: `${OPENCV_HEADERS}/opencv2/opencv.hpp`,
  'apt-get': 'libopencv-dev',
  dnf: 'opencv-devel',
  pacman: 'opencv',
};

export function locate(sign: string): string | undefined {
  const places = isAbsolute(sign) ? [sign] : (process.env.PATH ?? '').split(delimiter).map((bin) => join(bin, sign));
  return places.find((place) => existsSync(place));
}

/** Installs with apt on Debian and Ubuntu. Elsewhere, or without the right to, it names the one command to run. */
export async function installLacking(needs: readonly Need[]): Promise<void> {
  const lacking = needs.filter(({ sign }) => !locate(sign));
  if (lacking.length === 0) return;
  const manager = (Object.keys(INSTALL_COMMANDS) as Manager[]).find((name) => locate(name));
  const packages = [...new Set(lacking.map((need) => need[manager ?? 'apt-get'] ?? need['apt-get']))];
  const isRoot = process.getuid?.() === 0;

  if (manager !== 'apt-get' || !(isRoot || locate('sudo'))) {
    const remedy = manager
      ? `Run "${INSTALL_COMMANDS[manager]} ${packages.join(' ')}"`
      : "Use the system's package manager";
    throw new UserError(`This machine lacks ${packages.join(', ')}. ${remedy}, and run this again.`);
  }

  say(`installing ${packages.join(', ')} with apt${isRoot ? '' : ' (sudo may ask for your password)'}`);
  const apt = [...(isRoot ? [] : ['sudo']), 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-q'];
  // One unreachable third-party source fails the update, though the lists that matter may be in order.
  await run([...apt, 'update'], SHOWN).catch(() => say('apt could not update all its lists; trying with those it has'));
  // A machine that has just booted is often still running its own updates, so wait for their lock.
  await run([...apt, '-o', 'DPkg::Lock::Timeout=300', 'install', '-y', '--no-install-recommends', ...packages], SHOWN);
}
