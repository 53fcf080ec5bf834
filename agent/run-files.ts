import { randomUUID } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { type ExamSite, hostSchema } from '../protocol/exam.ts';

/** The agent touches its status every second. A swamped machine may miss a few. */
const FRESH_MS = 15_000;
const FOR_ALL = 0o644;

const standingSchema = z.object({
  version: z.string(),
  running: z.boolean(),
  connected: z.boolean(),
  /** Someone is seated, or the box is open for check-in. */
  busy: z.boolean(),
  /** How far the hub's clock is ahead. Null until the hub has been heard. */
  clockSeconds: z.number().nullable(),
  providerProblem: z.string().nullable(),
  /** The opaque attempt whose traces the browser may still hold. */
  attempt: z.string().nullable(),
});
export type AgentStanding = z.infer<typeof standingSchema>;

export interface SeatNow extends Omit<AgentStanding, 'running'> {
  readonly site: ExamSite | null;
  /** False while a seat that has just started cannot tell whether it is empty. */
  readonly isKnown: boolean;
  readonly showsFarewell: boolean;
}

/** What the agent last wrote of itself, and how long ago. Undefined if it never has. */
export function readStanding(folder: string): (AgentStanding & { ageMs: number }) | undefined {
  const file = join(folder, 'status.json');
  try {
    const standing = standingSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
    const ageMs = Math.abs(Date.now() - statSync(file).mtimeMs);
    const running = standing.running && ageMs < FRESH_MS;
    return { ...standing, running, connected: running && standing.connected, ageMs };
  } catch {
    return undefined;
  }
}

/** A program that runs as root reads these, so nothing but a plain host name passes. */
export function hostsOf(site: ExamSite | null): string[] {
  const names = site ? [new URL(site.url).hostname.replace(/\.$/, ''), ...site.hosts] : [];
  return [...new Set(names.flatMap((name) => hostSchema.safeParse(name).data ?? []))].sort();
}

/** The files by which the kiosk browser's units, `invigil status` and `invigil doctor` follow the agent. */
export class RunFiles {
  readonly #folder: string;
  readonly #onProblem: (message: string) => void;
  #attempt: string | null;
  #lastProblem = '';

  constructor(folder: string, onProblem: (message: string) => void) {
    this.#folder = folder;
    this.#onProblem = onProblem;
    this.#attempt = readStanding(folder)?.attempt ?? null;
  }

  /** Call it every second, and on each new assignment. A full disk never stops the seat. */
  update(now: SeatNow, running = true): void {
    try {
      this.#write(now, running);
      this.#lastProblem = '';
    } catch (error) {
      const problem = `Cannot write in ${this.#folder} (${(error as NodeJS.ErrnoException).code}). Check "runDirectory".`;
      if (problem !== this.#lastProblem) this.#onProblem(problem);
      this.#lastProblem = problem;
    }
  }

  #write({ site, isKnown, showsFarewell, attempt, ...standing }: SeatNow, running: boolean): void {
    mkdirSync(this.#folder, { recursive: true });
    const isNew = (name: string): boolean => !existsSync(join(this.#folder, name));
    if (isKnown || isNew('hosts')) this.#replace('hosts', hostsOf(site));
    const hasLeft = isKnown && !showsFarewell && this.#attempt !== null && this.#attempt !== attempt;
    if (hasLeft || isNew('candidates-finished')) this.#replace('candidates-finished', [randomUUID()]);
    this.#attempt = hasLeft ? attempt : (this.#attempt ?? attempt);
    this.#replace('status.json', [JSON.stringify({ ...standing, running, attempt: this.#attempt })]);
    utimesSync(join(this.#folder, 'status.json'), new Date(), new Date());
  }

  /** Only on a change, since each one sets the browser's units going. */
  #replace(name: string, lines: readonly string[]): void {
    const [file, content] = [join(this.#folder, name), lines.map((line) => `${line}\n`).join('')];
    if (existsSync(file) && readFileSync(file, 'utf8') === content) return;
    // Not `writeWhole`, whose new name for each try would litter a full disk once a second.
    const part = `${file}.part`;
    writeFileSync(part, content);
    // The unit's umask would keep the browser's user out.
    chmodSync(part, FOR_ALL);
    renameSync(part, file);
  }
}
