import type { TLSSocket } from 'node:tls';
import type { Client } from 'aedes';
import { maxHeaderBytes } from '../../protocol/envelope.ts';
import { maxBodyBytes, seatNameSchema } from '../../protocol/seat-messages.ts';
import {
  type ChannelFromSeat,
  type ChannelToSeat,
  channelsFromSeat,
  channelsToSeat,
  seatTopic,
} from '../../protocol/topics.ts';
import { certifiedSeat, type Identity } from '../../provisioning/certificates.ts';
import type { Boxes } from '../access/boxes.ts';
import type { Endpoint, Listener } from '../listen.ts';
import { socketOf, startBroker } from './broker.ts';

/** A seat is sent only its assignment, receipts and small requests and answers. */
const maxBacklogBytes = 1024 * 1024;

export interface SeatBrokerOptions {
  endpoint: Endpoint;
  identity: Identity;
  ca: string;
  boxes: Pick<Boxes, 'admit' | 'currentFingerprints'>;
  /** Takes a line for the log. */
  onRefusal(line: string): void;
  onConnect(seat: string): void;
  /** The time to send its assignment. None is retained, since aedes would search them all for each subscriber. */
  onListening(seat: string): void;
  onMessage(seat: string, channel: ChannelFromSeat, payload: Buffer): void;
}

export interface SeatBroker extends Listener {
  /** False when the seat is not connected. Messages arrive in the order of sending. */
  send(seat: string, channel: ChannelToSeat, payload: Buffer): boolean;
  /** Of the certificate that the seat is connected with. */
  fingerprintOf(seat: string): string | undefined;
  /** Cuts off every box whose certificate has been revoked or has expired. */
  review(): void;
}

/** A client's id must be the seat in its certificate, and that seat's topics are all that it may use. */
export async function startSeatBroker(options: SeatBrokerOptions): Promise<SeatBroker> {
  const { endpoint, identity, ca, boxes, onRefusal, onConnect, onListening, onMessage } = options;
  // aedes shows a refused client's packets to the other hooks too, if they come before it has hung up.
  const admitted = new WeakSet<Client>();
  const connected = new Map<string, { client: Client; fingerprint: string }>();
  const fingerprintOf = (seat: string): string | undefined => connected.get(seat)?.fingerprint;
  const cutOff = (client: Client): void => {
    admitted.delete(client);
    client.conn.destroy();
  };
  const refuse = (socket: TLSSocket, cause: string): void => {
    const { data: seat } = seatNameSchema.safeParse(certifiedSeat(socket.getPeerCertificate()?.subject));
    const claim = seat ? `, which claims to be seat ${seat}` : '';
    onRefusal(`Refused a box at ${socket.remoteAddress}${claim}: ${cause}. If it is yours, enrol it again.`);
  };
  const broker = await startBroker({
    purpose: 'seats',
    endpoint,
    tls: { ...identity, ca },
    onUncertified(socket): void {
      const isExpired = String(socket.authorizationError) === 'CERT_HAS_EXPIRED';
      refuse(socket, isExpired ? 'its certificate has expired' : 'it has no certificate from this centre');
    },
    onSubscribed(client, filters): void {
      if (admitted.has(client) && filters.includes(seatTopic(client.id, 'assignment'))) onListening(client.id);
    },
    limits: { maxPacketBytes: maxBodyBytes + maxHeaderBytes, maxBacklogBytes },
    access: {
      authenticate(client, _username, _password, done): void {
        const { subject, fingerprint256 } = socketOf(client).getPeerCertificate() ?? {};
        const isNamed = certifiedSeat(subject) === client.id;
        const isAdmitted = isNamed && boxes.admit(client.id, fingerprint256);
        if (isAdmitted) {
          // The seat's earlier connection is about to be evicted, and may be under a certificate that is retired.
          const earlier = connected.get(client.id)?.client;
          if (earlier) cutOff(earlier);
          admitted.add(client);
          connected.set(client.id, { client, fingerprint: fingerprint256 });
          onConnect(client.id);
        } else refuse(socketOf(client), isNamed ? 'it was revoked or replaced' : 'it gave the name of another seat');
        done(null, isAdmitted);
      },
      // Messages are taken here, the one hook that sees a client's messages in the order they were sent.
      authorizePublish(client, packet, done): void {
        const channel = client && channelsFromSeat.find((name) => packet.topic === seatTopic(client.id, name));
        if (!channel || !admitted.has(client) || packet.qos === 2) {
          done(new Error('Not allowed'));
          return;
        }
        packet.retain = false;
        onMessage(client.id, channel, packet.payload as Buffer);
        done();
      },
      authorizeSubscribe(client, subscription, done): void {
        const allowed = channelsToSeat.some((name) => subscription.topic === seatTopic(client.id, name));
        done(null, allowed && admitted.has(client) ? subscription : null);
      },
      authorizeForward: (_client, packet) => packet,
    },
  });
  return {
    port: broker.port,
    close: broker.close,
    fingerprintOf,
    send(seat, channel, payload): boolean {
      if (connected.has(seat)) void broker.publish(seatTopic(seat, channel), payload, { retain: false, qos: 0 });
      return connected.has(seat);
    },
    review(): void {
      const current = boxes.currentFingerprints();
      for (const [seat, { client, fingerprint }] of connected) {
        if (!current.has(fingerprint)) cutOff(client);
        if (client.conn.destroyed) connected.delete(seat);
      }
    },
  };
}
