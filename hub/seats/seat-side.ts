import { setTimeout as sleep } from 'node:timers/promises';
import { pack } from '../../protocol/envelope.ts';
import { Exchange } from '../../protocol/exchange.ts';
import type { Log } from '../../protocol/log.ts';
import { hubRequests, manualFlagSeconds, seatRequests } from '../../protocol/requests.ts';
import type { SeatMessage } from '../../protocol/seat-messages.ts';
import type { Attempt } from '../../protocol/staff.ts';
import type { Identity } from '../../provisioning/certificates.ts';
import { refusalLog } from '../broker/refusal-log.ts';
import { type SeatBroker, startSeatBroker } from '../broker/seat-broker.ts';
import type { RaisedFlag } from '../cases/cases.ts';
import { assignmentOf, vacancyAt } from '../checkin/assignment.ts';
import type { Endpoint, Listener } from '../listen.ts';
import { SeatClocks } from './clocks.ts';
import { answerSeats, type SeatExchange } from './handlers.ts';
import { Intake, type IntakeOptions } from './intake.ts';

const askAgainMs = 1000;

export interface SeatSideOptions extends Pick<IntakeOptions, 'records' | 'room' | 'hasRoomForClips' | 'onFault'> {
  endpoint: Endpoint;
  identity: Identity;
  log: Log;
}

export interface SeatSide extends Listener, Pick<SeatBroker, 'review'> {
  readonly exchange: SeatExchange;
  readonly clocks: SeatClocks;
  isConnected(seat: string): boolean;
  sendAssignment(seat: string): void;
  /** Has the seat send its last seconds as the clips of a flag that the hub raised, or records that it did not. */
  sealRecent(attempt: Attempt, flag: RaisedFlag): void;
}

/** Starts all that faces seats. */
export async function startSeatSide({ endpoint, identity, log, ...options }: SeatSideOptions): Promise<SeatSide> {
  const { records, room, onFault } = options;
  const closing = new AbortController();
  const clocks = new SeatClocks(records.database);
  const exchange: SeatExchange = new Exchange({
    asks: hubRequests,
    answers: seatRequests,
    send: (payload, seat) => broker.send(seat, 'to-seat', payload),
    onFault: (kind, error) => onFault(`answer a seat's ${kind}`, error),
  });
  const intake = new Intake({
    ...options,
    clocks,
    exchange,
    sendReceipt: (seat, receipt) => broker.send(seat, 'receipt', pack(receipt)),
    askForFrames: (seat, size) => broker.send(seat, 'frame-size', pack(size)),
  });
  const broker: SeatBroker = await startSeatBroker({
    endpoint,
    identity,
    ca: records.authority.cert,
    boxes: records.boxes,
    onRefusal: refusalLog(log),
    onConnect: (seat) => clocks.forgetSamples(seat),
    onListening(seat): void {
      try {
        sendAssignment(seat);
      } catch (error) {
        onFault(`send seat ${seat} its assignment`, error);
      }
    },
    onMessage: (seat, channel, payload) => intake.take(seat, channel, payload),
  });
  answerSeats(exchange, records, broker, log);

  function sendAssignment(seat: string): void {
    const attempt = room.attemptAt(seat);
    const message: SeatMessage<'assignment'> = {
      sentAt: Date.now() / 1000,
      hubKey: records.hubKey.publicKey,
      assignment: attempt ? assignmentOf(records, attempt) : null,
      vacancy: vacancyAt(records, seat),
    };
    broker.send(seat, 'assignment', pack(message));
  }

  /** Asks until the seconds wanted have left the seat's memory. */
  async function isSealed({ id: attempt, seat }: Attempt, flagId: string, ageSeconds: number): Promise<boolean> {
    const raisedAt = performance.now() / 1000 - ageSeconds;
    for (
      let secondsAgo = ageSeconds;
      secondsAgo < manualFlagSeconds;
      secondsAgo = performance.now() / 1000 - raisedAt
    ) {
      const answer = await exchange.ask(seat, 'seal-recent', {
        attempt,
        flagId,
        seconds: manualFlagSeconds,
        secondsAgo,
      });
      if (answer) return answer.sealed;
      await sleep(askAgainMs, null, closing);
    }
    return false;
  }

  function sealRecent(attempt: Attempt, { id, flagId }: RaisedFlag, ageSeconds = 0): void {
    isSealed(attempt, flagId, ageSeconds)
      .then((sealed) => {
        const flag = records.flags.get(id);
        if (flag && !sealed && !flag.plainClip)
          records.cases.loseClip(flag, 'the seat did not hand over its last seconds in time');
      })
      .catch((error: unknown) => closing.signal.aborted || onFault('record a missing clip', error));
  }

  // The last run may have ended between committing a flag by hand and telling its seat.
  for (const attempt of records.sittings.attemptsUnderWay()) {
    for (const { id, attempt: owner, reported, plainClip } of records.flags.ofCandidate(attempt.candidate)) {
      if (owner !== attempt.id || reported.kind !== 'manual' || plainClip) continue;
      if (records.cases.timeline(id).some(({ event }) => event === 'clip-lost' || event === 'expired')) continue;
      sealRecent(attempt, { id, flagId: reported.id }, Math.max(0, Date.now() / 1000 - (reported.end ?? 0)));
    }
  }

  return {
    port: broker.port,
    review: broker.review,
    exchange,
    clocks,
    isConnected: (seat) => broker.fingerprintOf(seat) !== undefined,
    sendAssignment,
    sealRecent,
    async close(): Promise<void> {
      closing.abort();
      exchange.abandon();
      await intake.close();
      await broker.close();
    },
  };
}
