import { createHmac } from 'node:crypto';
import type { AuditEntry } from '../../protocol/audit.ts';
import { sha256 } from '../access/secrets.ts';

export interface AuditHead {
  position: number;
  hash: string;
}

export type AuditCheck = { intact: true; head: AuditHead } | { intact: false; problem: string };
export type Link = AuditEntry & { noteSalt: string | null; noteDigest: string | null; hash: string };

export const chainStart: AuditHead = { position: 0, hash: '' };

export const macOf = (key: Buffer, fields: unknown[]): string =>
  createHmac('sha256', key).update(JSON.stringify(fields)).digest('hex');

export function hashOf(key: Buffer, previous: string, link: Omit<Link, 'hash'>): string {
  const { position, atMs, actor, event, subject, candidate, noteDigest } = link;
  return macOf(key, [previous, position, atMs, actor, event, subject, candidate, noteDigest]);
}

/**
 * Follows the chain from its start, and pauses after each page of links. `witnesses` are heads noted elsewhere, which
 * it must pass through.
 */
export function* followChain(
  key: Buffer,
  witnesses: readonly AuditHead[],
  linksAfter: (position: number) => Link[],
): Generator<void, AuditCheck> {
  const broken = (problem: string): AuditCheck => ({ intact: false, problem });
  // Entries whose note is gone, until a later erasure of their case or candidate accounts for it.
  const unexplained = new Set<number>();
  const blankedIn = new Map<string, number[]>();
  let head = chainStart;
  for (let links = linksAfter(-Infinity); links.length > 0; links = linksAfter(head.position)) {
    for (const link of links) {
      const { position, hash, note, event } = link;
      if (position !== head.position + 1) return broken(`entry ${head.position + 1} has been cut`);
      const isNoteTrue = note === null || sha256(`${link.noteSalt}${note}`) === link.noteDigest;
      const isDisputed = witnesses.some((witness) => witness.position === position && witness.hash !== hash);
      if (!isNoteTrue || isDisputed || hash !== hashOf(key, head.hash, link)) {
        return broken(`entry ${position} has been edited`);
      }
      const [subject, candidate] = [`subject ${link.subject}`, `candidate ${link.candidate}`];
      const erased = event === 'candidate-erased' ? candidate : event === 'case-expired' ? subject : '';
      for (const explained of blankedIn.get(erased) ?? []) unexplained.delete(explained);
      blankedIn.delete(erased);
      if (note === null && link.noteDigest !== null) {
        unexplained.add(position);
        for (const scope of [subject, candidate]) {
          if (!blankedIn.get(scope)?.push(position)) blankedIn.set(scope, [position]);
        }
      }
      head = { position, hash };
    }
    yield;
  }
  if (witnesses.some(({ position }) => position > head.position)) {
    return broken(`the entries after ${head.position} have been cut`);
  }
  const [blanked] = unexplained;
  return blanked ? broken(`the note of entry ${blanked} has been removed`) : { intact: true, head };
}
