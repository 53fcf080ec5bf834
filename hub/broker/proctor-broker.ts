import { randomUUID } from 'node:crypto';
import type { Client } from 'aedes';
import { maxRequestBytes, requestTopic } from '../../protocol/feed-messages.ts';
import { feedRoot } from '../../protocol/topics.ts';
import type { Identity } from '../../provisioning/certificates.ts';
import type { CentrePort } from '../feed/port.ts';
import type { Endpoint } from '../listen.ts';
import { type Broker, connectionOf, startBroker, tryLater } from './broker.ts';
import { SignInLimit } from './sign-in-limit.ts';

/** Past this backlog a proctor gets no more frames: they would be stale, and would delay flags. */
const frameBacklogBytes = 256 * 1024;
/** Room for the flags of a large sitting at once. A proctor who is cut off gets them all on connecting again. */
const maxBacklogBytes = 8 * 1024 * 1024;
/** In a connection's life. Enough to name each seat of a large room. */
const maxSubscriptions = 1000;
/** A filter that covers everyone's flags has them all replayed, so it counts as this many. */
const replayCost = 50;
/** Ample for the tabs and programs of the proctors who share a link. */
const maxConnectionsPerInvitation = 20;

export interface ProctorBrokerOptions {
  endpoint: Endpoint;
  identity: Identity;
  centre: string;
  port: Pick<CentrePort, 'checkPassword' | 'sittingsOf'>;
  onRequest(sitting: string, payload: Buffer): void;
}

export interface ProctorBroker extends Broker {
  /** Hangs up on whoever's invitation has ended. Call it a few times a second. */
  review(): void;
}

interface Guest {
  invitation: string;
  sittings: string[];
  subscriptions: number;
}

/** Whether a topic filter could match `root` or anything below it. */
function reaches(filter: string, root: string): boolean {
  const levels = filter.split('/');
  for (const [index, level] of root.split('/').entries()) {
    if (levels[index] === '#') return true;
    if (levels[index] !== '+' && levels[index] !== level) return false;
  }
  return true;
}

/** Whatever its filter, a client reads only the sittings that it was invited to, and writes only their requests. */
export async function startProctorBroker(options: ProctorBrokerOptions): Promise<ProctorBroker> {
  const { endpoint, identity, centre, port, onRequest } = options;
  const guests = new Map<Client, Guest>();
  const signInLimit = new SignInLimit();
  const rootsOf = (client: Client): string[] => guests.get(client)?.sittings.map((id) => feedRoot(centre, id)) ?? [];
  const broker = await startBroker({
    purpose: 'the feed',
    endpoint,
    tls: identity,
    limits: { maxPacketBytes: maxRequestBytes, maxBacklogBytes },
    access: {
      authenticate: (client, invitation = '', password, done) => {
        const { address } = connectionOf(client);
        const sittings = port.checkPassword(invitation, String(password ?? '')) ? port.sittingsOf(invitation) : [];
        const peers = [...guests.values()].filter((guest) => guest.invitation === invitation);
        if (signInLimit.wait(address, performance.now()) > 0) return done(tryLater(), false);
        if (sittings.length === 0) {
          signInLimit.fail(address);
          return done(null, false);
        }
        if (peers.length >= maxConnectionsPerInvitation) return done(tryLater(), false);
        // Reusing an id evicts its holder, so no proctor chooses theirs.
        client.id = `${invitation}/${randomUUID()}`;
        guests.set(client, { invitation, sittings, subscriptions: 0 });
        done(null, true);
      },
      authorizePublish: (client, packet, done) => {
        const sitting = client && guests.get(client)?.sittings.find((id) => packet.topic === requestTopic(centre, id));
        if (!sitting || packet.qos === 2) return done(new Error('Not allowed'));
        packet.retain = false;
        onRequest(sitting, packet.payload as Buffer);
        done();
      },
      authorizeSubscribe: (client, subscription, done) => {
        const guest = guests.get(client);
        const roots = rootsOf(client).filter((root) => reaches(subscription.topic, root));
        if (!guest || roots.length === 0) return done(null, null);
        const replays = roots.some((root) => reaches(subscription.topic, `${root}/flags/any/any`));
        guest.subscriptions += replays ? replayCost : 1;
        done(null, guest.subscriptions <= maxSubscriptions ? subscription : null);
      },
      authorizeForward(client, packet) {
        const root = rootsOf(client).find((one) => packet.topic.startsWith(`${one}/`));
        const isBehind = connectionOf(client).socket.writableLength > frameBacklogBytes;
        return root && !(isBehind && packet.topic.startsWith(`${root}/frames/`)) ? packet : null;
      },
    },
  });
  return {
    ...broker,
    review(): void {
      for (const [client, guest] of guests) {
        guest.sittings = client.conn.destroyed ? [] : port.sittingsOf(guest.invitation);
        if (guest.sittings.length > 0) continue;
        guests.delete(client);
        client.conn.destroy();
      }
    },
  };
}
