import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { CaseState, Standing } from '../../protocol/cases.ts';
import type { Database } from '../../protocol/database.ts';
import type { VerdictRefusal, VerdictRequest } from '../../protocol/feed-messages.ts';
import type { CaseFlag } from '../../protocol/flag.ts';
import { manualFlagSeconds } from '../../protocol/requests.ts';
import type { ClipHeader } from '../../protocol/seat-messages.ts';
import type { Attempt, StoredFlag, TimelineEntry } from '../../protocol/staff.ts';
import { UserError } from '../../protocol/user-error.ts';
import type { AuditLog } from '../audit/audit-log.ts';
import { type AuditEvent, theHub, theSeat } from '../audit/events.ts';
import type { FlagStore } from '../store/flags.ts';
import type { SettingStore } from '../store/settings.ts';
import type { ClipForm, Vault } from '../vault/vault.ts';
import { advance, type CaseEvent, type CaseRefusal, nextDue, openCase, type RecheckResult } from './machine.ts';

export interface CasesOptions {
  database: Database;
  flags: FlagStore;
  vault: Vault;
  audit: AuditLog;
  settings: SettingStore;
}

/** A flag that the hub raised itself. Its seat's clips must name `flagId`. */
export interface RaisedFlag {
  id: string;
  flagId: string;
}

const refusals: Record<CaseRefusal, string> = {
  'wrong-state': 'The case is not at a stage that allows this. Look at it again.',
  'technical-fault': 'A fault of the equipment is never misconduct. Clear the case instead.',
  'too-late': 'The time for this has passed, and the evidence is deleted. Nothing more can be done.',
};
/** How many of each a sweep takes. A whole room can time out at once, but an expiry overwrites its clips. */
const sweeps = [
  "state = 'rechecking' AND +due_ms <= ? LIMIT 250",
  "+state = 'review' AND due_ms <= ? LIMIT 100",
  "+state IN ('dismissed', 'decided') AND due_ms <= ? LIMIT 8",
];

function auditEventOf(event: CaseEvent): AuditEvent | undefined {
  if (event.type === 'rechecked') return event.result === 'proxy' ? 'proxy-found' : undefined;
  if (event.type === 'held') return event.held ? 'case-held' : 'case-released';
  if (event.type === 'opened') return event.inPack ? 'pack-exported' : 'clip-opened';
  if (event.type === 'unreviewed') return undefined;
  return event.type === 'verdict' ? 'verdict-given' : `case-${event.type}`;
}

/** Every change to a flag or its case. Each commits with its timeline and audit entries, and a repeat changes nothing. */
export class Cases extends EventEmitter<{ changed: [flag: StoredFlag] }> {
  /** Whether a new flag waits for `rechecked`. It does not where there is no check-in face. */
  expectsRecheck: (flag: StoredFlag) => boolean = () => false;
  readonly #parts: CasesOptions;

  constructor(parts: CasesOptions) {
    super();
    this.#parts = parts;
  }

  /** A flag from a seat, new or ended. `shift` turns its times into the hub's. */
  report(attempt: Attempt, flag: CaseFlag, shift: { seconds: number; estimated: boolean }): void {
    const isNew = !this.#parts.flags.fromSeat(attempt.seat, flag.id);
    const id = this.#atomically(() => {
      const id = this.#parts.flags.save(attempt.id, flag, shift.seconds);
      if (id && isNew) this.#open(id, flag, theSeat(attempt.seat), shift.estimated ? 'time-estimated' : null);
      if (id && isNew) this.#recheck(id);
      return id;
    });
    if (id) this.#announce(id);
  }

  /** A proctor's or invigilator's flag, over the last seconds. Only a proctor's can be dismissed by a proctor. */
  flagByHand(actor: string, attempt: Attempt, note?: string): RaisedFlag {
    return this.#raise(actor, attempt, { kind: 'manual', reason: 'Flagged by hand' }, (id) => {
      const isProctor = this.#parts.database.prepare('SELECT 1 FROM invitations WHERE id = ?').get(actor);
      if (!isProctor) this.#store(id, { ...openCase(false, Date.now()), byStaff: true });
      this.#parts.audit.record(actor, 'flagged-by-hand', { subject: id, candidate: attempt.candidate, note });
      if (note) this.note(id, actor, 'noted', null, note);
      this.#recheck(id);
    });
  }

  /** For a stand-in found without a flag. It goes straight to staff. */
  raiseProxy(attempt: Attempt, reason: string, atMs?: number): RaisedFlag {
    const found: CaseEvent = { type: 'rechecked', result: 'proxy' };
    return this.#raise(theHub, attempt, { kind: 'proxy', reason }, (id) => this.#apply(id, found, theHub), atMs);
  }

  /** A flag's identity re-check. Once it has timed out, only `proxy` still changes anything. */
  rechecked(id: string, result: Exclude<RecheckResult, 'timed-out'>): void {
    this.#settle(id, { type: 'rechecked', result });
  }

  interrupt(attempt: string): void {
    for (const id of this.#parts.flags.interrupt(attempt)) this.#announce(id);
  }

  attachClip(flag: StoredFlag, clip: Omit<ClipHeader, 'flagId'>, bytes: Uint8Array): void {
    if (flag.standing.state === 'expired') return;
    const isNews = this.#atomically(() => {
      const isKept = this.#parts.vault.putClip(flag, clip, bytes);
      if (!isKept || clip.mode === 'plain') return false;
      this.#parts.flags.setGaze(flag.id, clip.gaze);
      this.#parts.flags.revise(flag.id);
      return true;
    });
    if (isNews) this.#announce(flag.id);
  }

  /** Records a gap in the evidence, once. With `form`, it also removes that stored clip. */
  loseClip(flag: Pick<StoredFlag, 'id' | 'candidate'>, cause: string, form?: ClipForm): void {
    const { vault, flags, audit } = this.#parts;
    if (!form && this.timeline(flag.id).some(({ detail }) => detail === cause)) return;
    this.#atomically(() => {
      if (form) vault.dropClips(flag.id, form);
      if (form === 'hidden') flags.setGaze(flag.id, undefined);
      flags.revise(flag.id);
      this.note(flag.id, theHub, 'clip-lost', cause);
      audit.record(theHub, 'clip-lost', { subject: flag.id, candidate: flag.candidate, note: cause });
    });
    this.#announce(flag.id);
  }

  /** All or nothing. `seen` is the verdict that the proctor had before them, so nobody overrules another unknowingly. */
  giveVerdict(
    proctor: { invitation: string; sitting: string },
    { verdict, flags }: VerdictRequest,
  ): VerdictRefusal | null {
    const event: CaseEvent = { type: 'verdict', verdict: verdict ?? 'undone' };
    const changing = new Set<string>();
    for (const { id, seen } of flags) {
      const flag = this.#parts.flags.get(id);
      if (flag?.sitting !== proctor.sitting || !flag.standing.onFeed) return 'unknown-flag';
      if (flag.standing.verdict === verdict) continue;
      const next = advance(flag.standing, event, Date.now());
      if (next === 'technical-fault') return next;
      if (typeof next === 'string' || flag.standing.verdict !== seen) return 'already-reviewed';
      changing.add(id);
    }
    this.#atomically(() => {
      for (const id of changing) this.#apply(id, event, proctor.invitation);
    });
    for (const id of changing) this.#announce(id);
    return null;
  }

  /** An officer's act, on all of the cases or none. It has committed, with its audit entries, when this returns. */
  act(officer: string, cases: string | readonly string[], event: CaseEvent, reason: string): void {
    const ids = new Set([cases].flat());
    this.#atomically(() => {
      for (const id of ids) {
        const refusal = this.#apply(id, event, officer, reason);
        if (refusal) throw new UserError(refusals[refusal]);
      }
    });
    for (const id of ids) this.#announce(id);
  }

  /** Times out re-checks and reviews, and expires evidence. Call it a few times a second. */
  sweep(): void {
    const { database, flags, settings } = this.#parts;
    const moveOn = (id: string): boolean => {
      const standing = flags.get(id)?.standing;
      const next = standing && nextDue(standing, settings.retention);
      return Boolean(next && !this.#apply(id, next.event, theHub));
    };
    for (const condition of sweeps) {
      const due = database
        .prepare<[number], string>(`SELECT flag FROM cases WHERE ${condition}`)
        .pluck()
        .all(Date.now());
      if (due.length > 0) for (const id of this.#atomically(() => due.filter(moveOn))) this.#announce(id);
    }
  }

  /** Call it when the retention schedule has changed. */
  reschedule(): void {
    const rows = this.#parts.database.prepare<[], [string, string]>(
      "SELECT flag, standing FROM cases WHERE state = 'decided' AND standing ->> 'decision' = 'upheld'",
    );
    for (const [id, standing] of rows.raw().all()) this.#store(id, JSON.parse(standing));
  }

  note(id: string, actor: string, event: string, detail: string | null, note?: string): void {
    this.#parts.database
      .prepare('INSERT INTO timeline (flag, at_ms, actor, event, detail, note) VALUES (?, ?, ?, ?, ?, ?)')
      .run(id, Date.now(), actor, event, detail, note ?? null);
  }

  timeline(id: string): TimelineEntry[] {
    return this.#parts.database
      .prepare<[string], TimelineEntry>(
        'SELECT at_ms AS atMs, actor, event, detail, note FROM timeline WHERE flag = ? ORDER BY position',
      )
      .all(id);
  }

  counts(): Partial<Record<CaseState, number>> {
    const rows = this.#parts.database.prepare<[], [string, number]>('SELECT * FROM case_counts WHERE cases > 0');
    return Object.fromEntries(rows.raw().all());
  }

  #raise(
    actor: string,
    attempt: Attempt,
    what: Pick<CaseFlag, 'kind' | 'reason'>,
    then: (id: string) => void,
    atMs = Date.now(),
  ): RaisedFlag {
    const [flagId, end] = [randomUUID(), atMs / 1000];
    const start = Math.min(end, Math.max(end - manualFlagSeconds, attempt.startedMs / 1000));
    const flag: CaseFlag = {
      id: flagId,
      group: flagId,
      ...what,
      start,
      end,
      priority: 'high',
      thresholds: {},
      models: {},
    };
    const id = this.#atomically(() => {
      const id = this.#parts.flags.save(attempt.id, flag, 0) as string;
      this.#open(id, flag, actor, null);
      then(id);
      return id;
    });
    this.#announce(id);
    return { id, flagId };
  }

  #open(id: string, flag: CaseFlag, actor: string, detail: string | null): void {
    this.#store(id, openCase(flag.kind === 'camera-fault', Date.now()));
    this.note(id, actor, 'flagged', detail);
  }

  #recheck(id: string): void {
    if (this.expectsRecheck(this.#parts.flags.get(id) as StoredFlag)) return;
    this.#apply(id, { type: 'rechecked', result: 'not-possible' }, theHub);
  }

  #settle(id: string, event: CaseEvent): void {
    if (!this.#atomically(() => this.#apply(id, event, theHub))) this.#announce(id);
  }

  #apply(id: string, event: CaseEvent, actor: string, note?: string): CaseRefusal | null {
    const { database, flags, vault, audit } = this.#parts;
    const flag = flags.get(id);
    const next = flag ? advance(flag.standing, event, Date.now()) : 'too-late';
    if (!flag || typeof next === 'string') return next as CaseRefusal;
    this.#store(id, next);
    if (next.verdict !== flag.standing.verdict) flags.revise(id);
    if (event.type === 'expired') {
      vault.dropClips(id);
      flags.setGaze(id, undefined);
      audit.eraseNotes('subject', id);
      database.prepare('UPDATE timeline SET note = NULL WHERE flag = ?').run(id);
    }
    const { type, ...details } = event;
    this.note(id, actor, type, Object.values(details).join() || null, note);
    const audited = auditEventOf(event);
    const outcome = event.type === 'verdict' ? event.verdict : event.type === 'decided' && event.decision;
    const words = [outcome, note].filter(Boolean).join(': ');
    if (audited) audit.record(actor, audited, { subject: id, candidate: flag.candidate, note: words });
    return null;
  }

  #store(id: string, standing: Standing): void {
    this.#parts.database
      .prepare(
        `INSERT INTO cases (flag, in_sitting, standing, due_ms)
         SELECT flags.id, sitting, ?, ? FROM flags JOIN attempts ON attempts.id = attempt WHERE flags.id = ?
         ON CONFLICT DO UPDATE SET standing = excluded.standing, due_ms = excluded.due_ms`,
      )
      .run(JSON.stringify(standing), nextDue(standing, this.#parts.settings.retention)?.atMs ?? null, id);
  }

  #announce(id: string): void {
    const flag = this.#parts.flags.get(id);
    if (flag) this.emit('changed', flag);
  }

  #atomically<Result>(work: () => Result): Result {
    return this.#parts.database.transaction(work).immediate();
  }
}
