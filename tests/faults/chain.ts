import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { prepareCentre, startHubProcess } from '../support/hub-process.ts';
import { openRelay } from '../support/relay.ts';
import { scratchFolder } from '../support/scratch.ts';
import { layCable } from './cable.ts';
import type { Fault } from './plan.ts';
import { runProctor } from './proctor.ts';
import { runSeat } from './seat.ts';

/** How long a link loses bytes one way before it breaks: long enough to swallow a receipt or a reply. */
const LOSS_MS = 150;

/** Seat, cable, hub, cable, proctor; `withRelay` puts a cable and Mosquitto after the hub. Each is its own process. */
export async function openChain({ withRelay }: { withRelay: boolean }) {
  const [hubFolder, seatFolder] = [scratchFolder(), scratchFolder()];
  const relay = withRelay ? await openRelay() : undefined;
  const cables = { 'seat-link': await layCable(), uplink: await layCable(), 'proctor-link': await layCable() };
  const leadToBroker = (port: number | null) => {
    for (const cable of [cables.uplink, cables['proctor-link']]) cable.leadTo(port);
  };
  const { attempt, credentials, access } = await prepareCentre(hubFolder, async (hub) => {
    const sitting = hub.createSitting({ title: 'Faults' }).id;
    const uplink = relay && { ...(await relay.addHub(hub.records.authority.centre)), url: cables.uplink.url };
    return {
      settings: { feed: { uplink } },
      attempt: hub.seatCandidate({ sitting, seat: 'A1' }),
      credentials: { ...(await hub.enrolSeat('A1')), url: cables['seat-link'].url },
      access: hub.inviteProctor(sitting),
    };
  });
  const login = { ...(await relay?.addProctor(access)), url: cables['proctor-link'].url };

  function startHub() {
    const started = startHubProcess(hubFolder);
    const listening = Promise.all([
      started.port('Seats').then(cables['seat-link'].leadTo),
      relay || started.port('Feed').then(leadToBroker),
    ]);
    // A hub that fails to start shows in its exit status, and in the work stopping.
    listening.catch(() => {});
    return { ...started, listening };
  }

  if (relay) leadToBroker(relay.port);
  let hub = startHub();
  await hub.listening;
  const moments = new EventEmitter();
  const proctor = await runProctor(access, login, moments);
  const seat = runSeat({ credentials, directory: seatFolder }, moments);

  async function strike(fault: Fault, way: 'out' | 'back' = 'out') {
    if (fault === 'seat') {
      await seat.kill();
      seat.restart();
    } else if (fault === 'broker' && relay) {
      leadToBroker(null);
      await relay.kill();
      await relay.start();
      leadToBroker(relay.port);
    } else if (fault === 'hub' || fault === 'broker') {
      // Another program may take a dead hub's ports.
      cables['seat-link'].leadTo(null);
      if (!relay) leadToBroker(null);
      expect(await hub.kill(), hub.output.stderr).toBeNull();
      hub = startHub();
    } else {
      cables[fault].lose(way);
      await sleep(LOSS_MS);
      cables[fault].cut();
    }
  }

  return { hubFolder, seatFolder, attempt, access, login, moments, proctor, seat, strike, hub: () => hub };
}
