import { setTimeout as sleep } from 'node:timers/promises';
import type { SeatStatus } from '../protocol/seat-messages.ts';
import { ClipSender } from './clips/clip-sender.ts';
import type { AgentConfig } from './config.ts';
import type { Kiosk, Viewer } from './kiosk/kiosk.ts';
import { type KioskServer, serveKiosk } from './kiosk/server.ts';
import { HubLink } from './link/hub-link.ts';
import { Occupancy } from './occupancy.ts';
import { ReadinessCheck } from './readiness/readiness-check.ts';
import { Rechecks } from './rechecks/rechecks.ts';
import { keepRenewing } from './renewal.ts';
import { findScreenSize } from './screen-size.ts';
import { checkInput } from './supervisor.ts';

const EMPTY = 'State: empty.';
const OPEN = 'State: open for check-in.';
const STATUS_MS = 1000;
/** How long a stopping agent waits for its last receipts. What gets none stays in the outbox for the next start. */
const DRAIN_MS = 3000;

export interface AgentOptions {
  log(line: string): void;
  /** Abandons the start, with the signal's reason. */
  readonly signal: AbortSignal;
}

export interface Agent {
  /** Opens the candidate's page. It holds a secret that lasts until the agent stops. */
  readonly kioskLink: string;
  stop(): Promise<void>;
}

/** Starts a seat. It fails on a camera or port that it cannot use, but never for want of its hub. */
export async function startAgent(config: AgentConfig, { log, signal }: AgentOptions): Promise<Agent> {
  await checkInput(config.input, signal);
  const screen = await findScreenSize(config.screen, log);
  const viewers = new Map<() => void, Viewer>();
  const isOpen = (viewer: Viewer): boolean => [...viewers.values()].includes(viewer);
  const frames = { analysed: 0, dropped: 0 };
  let announced = EMPTY;

  const kiosk: Kiosk = {
    view: () => ({ ...occupancy.view, ...occupancy.bar, hasExtension: isOpen('extension') }),
    bar: () => occupancy.bar,
    act(action) {
      const taken = occupancy.act(action);
      changed();
      return taken;
    },
    subscribe(onChange, viewer) {
      viewers.set(onChange, viewer);
      return () => viewers.delete(onChange);
    },
  };
  const server: KioskServer = await serveKiosk(kiosk, config.kioskPort, config.kioskLinkFile);
  let link: HubLink;
  try {
    link = new HubLink(config);
  } catch (error) {
    await server.close();
    throw error;
  }

  function status(): SeatStatus {
    return { state: 'starting', calibration: 'uncalibrated', ...occupancy.attempt?.status, ...frames };
  }

  function changed(): void {
    if (occupancy.meter) void readiness.giveWay();
    for (const onChange of viewers.keys()) onChange();
    const { state, calibration } = status();
    const idle = occupancy.isOpen ? OPEN : EMPTY;
    const summary = occupancy.attempt ? `State: ${state}; calibration: ${calibration}.` : idle;
    if (summary === announced) return;
    announced = summary;
    log(summary);
    link.sendStatus(status());
  }

  function follow(): void {
    occupancy.follow();
    changed();
  }

  const { input, liveFps, directory, language } = config;
  const clips = new ClipSender(link, log);
  const rechecks = new Rechecks(link, clips);
  const readiness = new ReadinessCheck({ input, directory, meter: () => occupancy.meter });
  const occupancy = new Occupancy({
    ...{ input, liveFps, directory, language, screen, link, clips, rechecks, log, changed },
    isPageOpen: () => isOpen('page'),
    countFrame(dropped) {
      frames.analysed++;
      frames.dropped += dropped;
    },
  });

  link.answer('recheck-answer', (answer) => rechecks.hear(answer));
  link.answer('check-readiness', ({ urls }) => readiness.run(urls));
  link.answer('seal-recent', async ({ attempt: id, flagId, seconds, secondsAgo }) => ({
    sealed: occupancy.attempt?.id === id && (await occupancy.attempt.sealRecent(flagId, seconds, secondsAgo)),
  }));
  link.on('assignment', follow);
  link.on('problem', log);
  link.on('connection', (up) => log(up ? 'Connected to the hub.' : 'Not connected to the hub.'));
  const stopRenewing = keepRenewing(link, config, log);
  const heartbeat = setInterval(() => {
    occupancy.tick();
    changed();
    link.sendStatus(status());
  }, STATUS_MS);

  return {
    kioskLink: server.link,
    async stop(): Promise<void> {
      clearInterval(heartbeat);
      stopRenewing();
      link.off('assignment', follow);
      viewers.clear();
      const ending = occupancy.end();
      link.sendStatus(status());
      await Promise.all([server.close(), ending, readiness.giveWay()]);
      const deadline = performance.now() + DRAIN_MS;
      while (link.connected && link.pending > 0 && performance.now() < deadline) await sleep(25);
      link.removeAllListeners();
      await link.close();
    },
  };
}
