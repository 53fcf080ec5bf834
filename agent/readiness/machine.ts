import { statfs } from 'node:fs/promises';
import type { Readiness } from '../../protocol/readiness.ts';

export type MachineReadiness = Pick<Readiness, 'diskFreeBytes' | 'displays' | 'temperatureCelsius'>;

async function diskFreeBytes(folder: string): Promise<number> {
  const { bavail, bsize } = await statfs(folder);
  return bavail * bsize;
}

/** A box that shows a kiosk has a display, so finding none means that they cannot be counted from here. */
async function displayCount(): Promise<number | null> {
  const { displays } = await import('systeminformation/displays');
  return (await displays()).length || null;
}

async function temperatureCelsius(): Promise<number | null> {
  const { cpuTemperature } = await import('systeminformation/cpu-temperature');
  const { max, main } = await cpuTemperature();
  return max ?? main ?? null;
}

/** The disk is the one under `folder`. */
export async function probeMachine(folder: string): Promise<MachineReadiness> {
  const probes = [diskFreeBytes(folder), displayCount(), temperatureCelsius()];
  const [disk, displays, temperature] = await Promise.all(probes.map((probe) => probe.catch(() => null)));
  return { diskFreeBytes: disk, displays, temperatureCelsius: temperature };
}
