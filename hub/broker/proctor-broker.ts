import { randomUUID } from 'node:crypto';
import type { Client } from 'aedes';
import { feedRoot } from '../../protocol/topics.ts';
import type { Identity } from '../../provisioning/certificates.ts';
import type { Endpoint } from '../listen.ts';
import type { Grant, InvitationStore } from '../store/invitations.ts';
import { type Broker, socketOf, startBroker } from './broker.ts';

/** Proctors only connect and subscribe. */
const maxPacketBytes = 4 * 1024;
/** Past this backlog a proctor gets no more frames: they would be stale, and would delay flags. */
export const frameBacklogBytes = 256 * 1024;
/** Room for the flags of a large sitting at once. A proctor who is cut off gets them all on connecting again. */
export const proctorBacklogBytes = 8 * 1024 * 1024;
/** Enough to name each seat of a large room. */
const maxSubscriptions = 1000;

export interface ProctorBrokerOptions {
  endpoint: Endpoint;
  identity: Identity;
  centre: string;
  invitations: InvitationStore;
}

/** Whether a topic filter could match anything below `root`. */
function reaches(filter: string, root: string): boolean {
  const levels = filter.split('/');
  for (const [index, level] of root.split('/').entries()) {
    if (levels[index] === '#') return true;
    if (levels[index] !== '+' && levels[index] !== level) return false;
  }
  return true;
}

/** Read-only. Whatever its filter, a client gets only the sitting that it was invited to, until that expires. */
export function startProctorBroker({ endpoint, identity, centre, invitations }: ProctorBrokerOptions): Promise<Broker> {
  const grants = new WeakMap<Client, Grant & { root: string }>();
  return startBroker({
    purpose: 'the feed',
    endpoint,
    tls: identity,
    limits: { maxPacketBytes, maxBacklogBytes: proctorBacklogBytes },
    access: {
      authenticate(client, username, password, done): void {
        const grant = invitations.byPassword(username ?? '', password?.toString() ?? '');
        if (grant) grants.set(client, { ...grant, root: feedRoot(centre, grant.sitting) });
        // Reusing an id evicts its holder, so no proctor chooses theirs.
        client.id = randomUUID();
        done(null, grant !== undefined);
      },
      authorizePublish: (_client, _packet, done) => done(new Error('Not allowed')),
      authorizeSubscribe(client, subscription, done): void {
        const grant = grants.get(client);
        const hasRoom = Object.keys(Reflect.get(client, 'subscriptions')).length < maxSubscriptions;
        done(null, grant && hasRoom && reaches(subscription.topic, grant.root) ? subscription : null);
      },
      authorizeForward(client, packet) {
        const grant = grants.get(client);
        if (!grant || grant.expiresMs <= Date.now()) {
          client.conn.destroy();
          return null;
        }
        const isStaleFrame = packet.qos === 0 && socketOf(client).writableLength > frameBacklogBytes;
        return packet.topic.startsWith(`${grant.root}/`) && !isStaleFrame ? packet : null;
      },
    },
  });
}
