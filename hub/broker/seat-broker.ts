import type { Client } from 'aedes';
import { maxHeaderBytes } from '../../protocol/envelope.ts';
import { maxBodyBytes } from '../../protocol/seat-messages.ts';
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
  boxes: Pick<Boxes, 'admit' | 'isCurrent'>;
  onConnect(seat: string): void;
  onMessage(seat: string, channel: ChannelFromSeat, payload: Buffer): void;
}

export interface SeatBroker extends Listener {
  /** False when the seat is not connected. An assignment is kept for it all the same. */
  send(seat: string, channel: ChannelToSeat, payload: Buffer): boolean;
  /** Of the certificate that the seat is connected with. */
  fingerprintOf(seat: string): string | undefined;
  /** Cuts off every box whose certificate has been revoked or has expired. */
  review(): void;
}

/** A client's id must be the seat in its certificate, and that seat's topics are all that it may use. */
export async function startSeatBroker(options: SeatBrokerOptions): Promise<SeatBroker> {
  const { endpoint, identity, ca, boxes, onConnect, onMessage } = options;
  // aedes shows a refused client's packets to the other hooks too, if they come before it has hung up.
  const admitted = new WeakSet<Client>();
  const connected = new Map<Client, string>();
  // A retained message takes a slower path, and a receipt must not overtake the assignment that it vouches for.
  const assignmentSent = new Map<string, Promise<void>>();
  const fingerprintOf = (seat: string): string | undefined => [...connected].findLast(([{ id }]) => id === seat)?.[1];
  const broker = await startBroker({
    purpose: 'seats',
    endpoint,
    tls: { ...identity, ca, requestCert: true, rejectUnauthorized: true },
    limits: { maxPacketBytes: maxBodyBytes + maxHeaderBytes, maxBacklogBytes },
    access: {
      authenticate(client, _username, _password, done): void {
        const { subject, fingerprint256 } = socketOf(client).getPeerCertificate() ?? {};
        const isAdmitted = certifiedSeat(subject) === client.id && boxes.admit(client.id, fingerprint256);
        if (isAdmitted) {
          admitted.add(client);
          connected.set(client, fingerprint256);
          onConnect(client.id);
        }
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
      const retain = channel === 'assignment';
      const publish = (): Promise<void> => broker.publish(seatTopic(seat, channel), payload, { retain });
      if (retain) assignmentSent.set(seat, publish());
      else void Promise.resolve(assignmentSent.get(seat)).then(publish);
      return fingerprintOf(seat) !== undefined;
    },
    review(): void {
      for (const [client, fingerprint] of connected) {
        if (!boxes.isCurrent(fingerprint)) {
          admitted.delete(client);
          client.conn.destroy();
        }
        if (client.conn.destroyed) connected.delete(client);
      }
    },
  };
}
