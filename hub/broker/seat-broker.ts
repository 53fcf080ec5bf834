import type { Client } from 'aedes';
import { maxHeaderBytes, pack } from '../../protocol/envelope.ts';
import { maxClipBytes, type SeatMessage } from '../../protocol/seat-messages.ts';
import {
  type ChannelFromSeat,
  type ChannelToSeat,
  channelsFromSeat,
  channelsToSeat,
  seatTopic,
} from '../../protocol/topics.ts';
import { certifiedSeat, type Identity } from '../../provisioning/certificates.ts';
import type { Endpoint, Listener } from '../listen.ts';
import { socketOf, startBroker } from './broker.ts';

/** A seat is sent only its assignment and receipts, so this is thousands of messages. */
const maxBacklogBytes = 256 * 1024;

export interface SeatBrokerOptions {
  endpoint: Endpoint;
  identity: Identity;
  ca: string;
  onMessage(seat: string, channel: ChannelFromSeat, payload: Buffer): void;
}

export interface SeatBroker extends Listener {
  send<Channel extends ChannelToSeat>(seat: string, channel: Channel, message: SeatMessage<Channel>): void;
}

/** A client's id must be the seat in its certificate, and that seat's topics are all that it may use. */
export async function startSeatBroker({ endpoint, identity, ca, onMessage }: SeatBrokerOptions): Promise<SeatBroker> {
  // aedes shows a refused client's packets to the other hooks too, if they come before it has hung up.
  const admitted = new WeakSet<Client>();
  const broker = await startBroker({
    purpose: 'seats',
    endpoint,
    tls: { ...identity, ca, requestCert: true, rejectUnauthorized: true },
    limits: { maxPacketBytes: maxClipBytes + maxHeaderBytes, maxBacklogBytes },
    access: {
      authenticate(client, _username, _password, done): void {
        if (certifiedSeat(socketOf(client).getPeerCertificate()?.subject) === client.id) admitted.add(client);
        done(null, admitted.has(client));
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
    send(seat, channel, message): void {
      broker.publish(seatTopic(seat, channel), pack(message), { retain: channel === 'assignment' });
    },
  };
}
