import { mkdir, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { openDatabase } from '../protocol/database.ts';
import { feedRoot } from '../protocol/topics.ts';
import { openAuthority } from '../provisioning/centre-authority.ts';
import { issueHubCertificate, issueSeatCertificate } from '../provisioning/certificates.ts';
import { isLoopback, publicNameOf, urlOf } from './addresses.ts';
import type { Hub, HubOptions } from './api.ts';
import { startProctorBroker } from './broker/proctor-broker.ts';
import { startSeatBroker } from './broker/seat-broker.ts';
import { Feed } from './feed/feed.ts';
import { startProctorServer } from './http/proctor-server.ts';
import { Intake } from './sittings/intake.ts';
import { Room } from './sittings/room.ts';
import { FlagStore } from './store/flags.ts';
import { InvitationStore } from './store/invitations.ts';
import { migrations } from './store/migrations.ts';
import { checkSeatName, SittingStore } from './store/sittings.ts';

export type * from './api.ts';

/** How soon a change at a seat reaches the wall. Changes within one tick leave together, in no telling order. */
const tickMs = 250;
const defaultInvitationHours = 12;
/** This file runs from hub/ under the test runner and from dist/hub/ once built. */
const builtPages = resolve(import.meta.dirname, import.meta.url.endsWith('.ts') ? '..' : '../..', 'build/ui');

type Closer = () => unknown;
type OnFault = (doing: string, error: unknown) => void;

/** Starts a centre's hub. If it cannot start, nothing is left open. */
export async function startHub(options: HubOptions): Promise<Hub> {
  const { log = console.error } = options;
  const onFault: OnFault = (doing, error) => log(`The hub could not ${doing}: ${String(error).replace(/\s+/g, ' ')}`);
  const closers: Closer[] = [];
  const close = async (): Promise<void> => {
    for (const closer of closers.splice(0).reverse()) {
      try {
        await closer();
      } catch (error) {
        onFault('close one of its parts', error);
      }
    }
  };
  try {
    return { ...(await assemble(options, (closer) => closers.push(closer), onFault)), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function assemble(
  options: HubOptions,
  atClose: (closer: Closer) => void,
  onFault: OnFault,
): Promise<Omit<Hub, 'close'>> {
  const { directory, host, pagesDirectory = builtPages } = options;
  const name = publicNameOf(options);
  const secure = !isLoopback(host);

  const database = openDatabase(join(directory, 'hub.sqlite'), migrations);
  atClose(() => database.close());
  const sittings = new SittingStore(database);
  const flags = new FlagStore(database);
  const invitations = new InvitationStore(database);
  const stores = { sittings, flags, invitations };

  const authority = await openAuthority(directory);
  const { centre, cert: ca, file: caFile } = authority;
  const identity = await issueHubCertificate(authority, secure ? [name] : [...new Set([name, host, 'localhost'])]);

  const feedEndpoint = { host, port: options.ports.feed };
  const proctorBroker = await startProctorBroker({ endpoint: feedEndpoint, identity, centre, invitations });
  atClose(proctorBroker.close);
  const feed = new Feed(centre, proctorBroker);
  const room = new Room(stores, feed);

  const onWatch = (sitting: string): void => room.hastenWall(sitting);
  const app = { centre, secure, pagesDirectory, feed, flags, invitations, onWatch, onFault };
  const proctorServer = await startProctorServer({ host, port: options.ports.proctors }, identity, app);
  atClose(proctorServer.close);

  const scratchDirectory = join(directory, 'scratch');
  await rm(scratchDirectory, { recursive: true, force: true });
  await mkdir(scratchDirectory);
  const intake: Intake = new Intake({
    stores,
    room,
    feed,
    scratchDirectory,
    sendReceipt: (seat, receipt) => seatBroker.send(seat, 'receipt', receipt),
    onFault,
  });
  const seatBroker = await startSeatBroker({
    endpoint: { host, port: options.ports.seats },
    identity,
    ca,
    onMessage: (seat, channel, payload) => intake.take(seat, channel, payload),
  });
  atClose(seatBroker.close);
  atClose(() => intake.close());

  const sendAssignment = (seat: string): void => {
    const attempt = room.attemptAt(seat);
    seatBroker.send(seat, 'assignment', attempt ? { attempt: attempt.id, rules: attempt.rules } : null);
  };
  for (const seat of sittings.seats()) sendAssignment(seat);

  const ticker = setInterval(() => {
    try {
      room.tick();
    } catch (error) {
      onFault('update the wall', error);
    }
  }, tickMs);
  atClose(() => clearInterval(ticker));

  const ports = { seats: seatBroker.port, feed: proctorBroker.port, proctors: proctorServer.port };
  const urls = {
    seats: urlOf('mqtts', name, ports.seats),
    feed: urlOf('mqtts', name, ports.feed),
    proctors: urlOf(secure ? 'https' : 'http', name, ports.proctors),
  };
  return {
    ports,
    urls,
    caFile,
    async enrolSeat(seat) {
      checkSeatName(seat);
      return { seat, url: urls.seats, ca, ...(await issueSeatCertificate(authority, seat)) };
    },
    createSitting: (sitting) => sittings.create(sitting),
    seatCandidate(seating) {
      const attempt = sittings.seat(seating);
      room.admit(attempt);
      sendAssignment(attempt.seat);
      return attempt;
    },
    finishAttempt(seat) {
      const attempt = room.attemptAt(seat);
      if (!attempt) return;
      sittings.finish(attempt.id);
      room.release(attempt);
      sendAssignment(seat);
    },
    attempts: () => room.occupants(),
    inviteProctor(sitting, { hours = defaultInvitationHours } = {}) {
      const { invitation: username, token, password, expiresMs } = invitations.invite(sittings.get(sitting).id, hours);
      const topic = `${feedRoot(centre, sitting)}/#`;
      return {
        link: `${urls.proctors}/#${token}`,
        mqtt: { url: urls.feed, host: name, port: ports.feed, username, password, topic, caFile },
        expires: new Date(expiresMs),
      };
    },
  };
}
