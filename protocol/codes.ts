import { randomBytes, randomInt, scrypt, timingSafeEqual } from 'node:crypto';
import { promisify } from 'node:util';
import type { CodeVerifier } from './checkin.ts';

/** Crockford's base 32, which has no two characters that look alike. */
const alphabet = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
const hashBytes = 32;
const stretch = promisify<string, string, number, Buffer>(scrypt);

function newCode(groups: number, groupLength: number): string {
  const group = (): string => Array.from({ length: groupLength }, () => alphabet[randomInt(alphabet.length)]).join('');
  return Array.from({ length: groups }, group).join('-');
}

/** 30 bits: it is checked only by the hub, which limits tries, and a face must match too. */
export const newSeatCode = (): string => newCode(2, 3);

/** 60 bits, so that it cannot be worked out from a verifier copied off a seat's disk. */
export const newOfflineCode = (): string => newCode(3, 4);

/** Forgives case, spaces, dashes, and O, I or L for a digit. Compare codes only in this form. */
export function normalCode(typed: string): string {
  return typed.toUpperCase().replace(/[\s-]/g, '').replaceAll('O', '0').replace(/[IL]/g, '1');
}

export async function makeVerifier(code: string): Promise<CodeVerifier> {
  const salt = randomBytes(16).toString('base64url');
  return { salt, hash: (await stretch(normalCode(code), salt, hashBytes)).toString('base64url') };
}

export async function fitsVerifier(typed: string, { salt, hash }: CodeVerifier): Promise<boolean> {
  const wanted = Buffer.from(hash, 'base64url');
  return wanted.length === hashBytes && timingSafeEqual(await stretch(normalCode(typed), salt, hashBytes), wanted);
}
