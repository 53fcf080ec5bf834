import { isIPv4, isIPv6 } from 'node:net';
import { UserError } from '../protocol/user-error.ts';

export interface Address {
  /** The address to listen on. Pages are plain HTTP on a loopback address, and HTTPS on any other. */
  host: string;
  /** The name in links and in the hub's certificate, where it is not `host`. Required with `0.0.0.0`. */
  publicName?: string;
  /** Files of the institution's own certificate, for browsers and the feed. With it, pages are always HTTPS. */
  tls?: { cert: string; key: string };
}

export function isLoopback(host: string): boolean {
  return host === 'localhost' || host === '::1' || (isIPv4(host) && host.startsWith('127.'));
}

export function isSecure({ host, tls }: Address): boolean {
  return tls !== undefined || !isLoopback(host);
}

/** The name by which seats and proctors reach the hub. */
export function publicNameOf({ host, publicName = host }: Address): string {
  if (['', '0.0.0.0', '::'].includes(publicName)) {
    throw new UserError('A hub that listens on every address needs a public name. Give the one that clients will use.');
  }
  return publicName;
}

export function urlOf(scheme: string, name: string, port: number): string {
  return `${scheme}://${isIPv6(name) ? `[${name}]` : name}${scheme === 'https' && port === 443 ? '' : `:${port}`}`;
}
