import { statfsSync } from 'node:fs';
import type { DiskState } from '../../protocol/staff.ts';
import type { Records } from '../records.ts';
import type { DiskLimits } from '../settings.ts';
import type { ClipForm } from './vault.ts';

/** Keeps one check short. The next comes within seconds. */
const shedAtOnce = 50;

/** Least valuable first. A clip of a case that is with staff, upheld or held for appeal is never shed. */
const sheddable = `
  SELECT clips.flag AS id, candidate, form FROM cases
    CROSS JOIN clips USING (flag) CROSS JOIN flags ON flags.id = clips.flag CROSS JOIN attempts ON attempts.id = attempt
  WHERE size > 0 AND NOT held AND state IN ('dismissed', 'review', 'decided') AND standing ->> 'decision' IS NOT 'upheld'
  ORDER BY state = 'review',
    CASE reported ->> 'priority' WHEN 'technical' THEN 0 WHEN 'low' THEN 1 WHEN 'medium' THEN 2 ELSE 3 END,
    form = 'plain', flags.rowid
  LIMIT ${shedAtOnce}`;

/** Keeps room for flags, check-ins and verdicts, at the cost of clips. */
export class DiskWatch {
  readonly #records: Records;
  readonly #limits: DiskLimits;
  readonly #log: (line: string) => void;
  #state: DiskState = { level: 'fine', freeBytes: 0 };

  constructor(records: Records, limits: DiskLimits, log: (line: string) => void) {
    this.#records = records;
    this.#limits = limits;
    this.#log = log;
  }

  get state(): DiskState {
    return this.#state;
  }

  /** Call it every few seconds. */
  check(): void {
    const { warnBelowBytes, shedBelowBytes } = this.#limits;
    try {
      if (this.#freeBytes() < shedBelowBytes) this.#shed();
    } finally {
      const freeBytes = this.#freeBytes();
      const level = freeBytes < shedBelowBytes ? 'full' : freeBytes < warnBelowBytes ? 'low' : 'fine';
      if (level !== 'fine' && level !== this.#state.level) {
        const effect = level === 'full' ? ', so clips are being shed or left at the seats' : '';
        this.#log(`The hub's disk has ${(freeBytes / 2 ** 30).toFixed(1)} GiB left${effect}. Free some space.`);
      }
      this.#state = { level, freeBytes };
    }
  }

  #shed(): void {
    const { database, cases } = this.#records;
    for (const clip of database.prepare<[], { id: string; candidate: string; form: ClipForm }>(sheddable).all()) {
      cases.loseClip(clip, `the ${clip.form} clip was shed because the hub's disk was nearly full`, clip.form);
      if (this.#freeBytes() >= this.#limits.shedBelowBytes) return;
    }
  }

  /** The database's file never shrinks, but it reuses its free pages. */
  #freeBytes(): number {
    const { database, directory } = this.#records;
    const { bavail, bsize } = statfsSync(directory);
    const pragma = (name: string): number => Number(database.pragma(name, { simple: true }));
    return bavail * bsize + pragma('freelist_count') * pragma('page_size');
  }
}
