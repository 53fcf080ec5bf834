import type { Exchange } from '../../protocol/exchange.ts';
import type { Log } from '../../protocol/log.ts';
import type { HubRequests, SeatRequests } from '../../protocol/requests.ts';
import type { SeatBroker } from '../broker/seat-broker.ts';
import type { Records } from '../records.ts';

/** The hub's end. A peer is a seat's name, as its certificate proves it. */
export type SeatExchange = Exchange<HubRequests, SeatRequests, string>;

/** One handler for each kind in `seatRequests`. It also takes that kind's submissions, with the body unsealed. */
export function answerSeats(exchange: SeatExchange, { boxes }: Records, broker: SeatBroker, log: Log): void {
  exchange.answer('renew-certificate', async ({ signingRequest }, _body, seat) => {
    const cert = await boxes.renew(seat, broker.fingerprintOf(seat) ?? '', signingRequest);
    log(`Renewed the certificate of seat ${seat}.`, { event: 'enrolment' });
    return { cert };
  });
}
