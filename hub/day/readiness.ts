import type { Sitting } from '../../protocol/staff.ts';
import type { SeatReadiness } from '../../protocol/staff-day.ts';
import type { DayParts } from './parts.ts';
import { judgeReadiness, stateOf } from './readiness-rules.ts';
import { seatsOf } from './views.ts';

/** A seat opens its camera, loads its models and tries each address. */
const answerWithinMs = 30_000;

function urlsOf({ site }: Sitting): string[] {
  return site ? [site.url, ...site.hosts.map((host) => `https://${host}/`)] : [];
}

/** What each seat last said of itself. It is kept in memory, since an old answer proves nothing. */
export class ReadinessBoard {
  readonly #parts: DayParts;
  readonly #latest = new Map<string, SeatReadiness & { urls: string }>();

  constructor(parts: DayParts) {
    this.#parts = parts;
  }

  /** An answer about another exam's addresses does not count. */
  of(id: string): SeatReadiness[] {
    const { records, seats } = this.#parts;
    const urls = urlsOf(records.sittings.get(id)).join();
    return seatsOf(records, id).map((seat) => {
      const blank = { seat, checkedMs: null, findings: null };
      if (!seats.isConnected(seat)) return { ...blank, state: 'offline' };
      const latest = this.#latest.get(seat);
      if (latest?.urls !== urls) return { ...blank, state: 'unchecked' };
      return { seat, state: latest.state, checkedMs: latest.checkedMs, findings: latest.findings };
    });
  }

  /** Throws at once for an unknown sitting. The promise never rejects. */
  check(id: string, only?: readonly string[]): Promise<unknown> {
    const urls = urlsOf(this.#parts.records.sittings.get(id));
    const due = this.of(id).filter(
      ({ seat, state }) => state !== 'offline' && state !== 'checking' && (only?.includes(seat) ?? true),
    );
    return Promise.allSettled(due.map((seat) => this.#ask(seat, urls)));
  }

  async #ask(was: SeatReadiness, urls: string[]): Promise<void> {
    const [{ seat }, { exchange, clocks }] = [was, this.#parts.seats];
    const keep = (now: Omit<SeatReadiness, 'seat'>): unknown =>
      this.#latest.set(seat, { ...now, seat, urls: urls.join() });
    keep({ ...was, state: 'checking' });
    const answer = await exchange.ask(seat, 'check-readiness', { urls }, { timeoutMs: answerWithinMs });
    const findings = answer && judgeReadiness(answer, clocks.presentShift(seat));
    keep({ state: findings ? stateOf(findings) : 'no-answer', checkedMs: Date.now(), findings });
  }
}
