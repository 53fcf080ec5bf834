import { isIPv4, isIPv6 } from 'node:net';
import { UserError } from '../protocol/user-error.ts';
import type { HubOptions } from './api.ts';

export function isLoopback(host: string): boolean {
  return host === 'localhost' || host === '::1' || (isIPv4(host) && host.startsWith('127.'));
}

/** The name by which seats and proctors reach the hub. */
export function publicNameOf({ host, publicName = host }: Pick<HubOptions, 'host' | 'publicName'>): string {
  if (['', '0.0.0.0', '::'].includes(publicName)) {
    throw new UserError('A hub that listens on every address needs a public name. Give the one that clients will use.');
  }
  return publicName;
}

export function urlOf(scheme: string, name: string, port: number): string {
  return `${scheme}://${isIPv6(name) ? `[${name}]` : name}:${port}`;
}
