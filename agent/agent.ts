import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '../protocol/log.ts';
import type { SeatStatus } from '../protocol/seat-messages.ts';
import { VERSION } from '../provisioning/version.ts';
import { identifyCamera } from './capture/camera-identity.ts';
import { ClipSender } from './clips/clip-sender.ts';
import { type AgentConfig, runFolderOf } from './config.ts';
import { startInference } from './inference/inference.ts';
import type { Kiosk, Viewer } from './kiosk/kiosk.ts';
import { type KioskServer, serveKiosk } from './kiosk/server.ts';
import { HubLink } from './link/hub-link.ts';
import { Occupancy } from './occupancy.ts';
import { ReadinessCheck } from './readiness/readiness-check.ts';
import { Rechecks } from './rechecks/rechecks.ts';
import { keepRenewing } from './renewal.ts';
import { RunFiles, type SeatNow } from './run-files.ts';
import { findScreenSize } from './screen-size.ts';
import { checkInput } from './supervisor.ts';

const EMPTY = 'State: empty.';
const OPEN = 'State: open for check-in.';
const STATUS_MS = 1000;
/** How long a stopping agent waits for its last receipts. What gets none stays in the outbox for the next start. */
const DRAIN_MS = 3000;

export interface AgentOptions {
  readonly log: Log;
  /** Abandons the start, with the signal's reason. */
  readonly signal: AbortSignal;
}

export interface Agent {
  /** Opens the candidate's page. It holds a secret that lasts until the agent stops. */
  readonly kioskLink: string;
  stop(): Promise<void>;
}

/** Starts a seat. It fails on a camera, provider or port that it cannot use, but never for want of its hub. */
export async function startAgent(config: AgentConfig, { log, signal }: AgentOptions): Promise<Agent> {
  const warnOf = (event: string) => (message: string) => log(message, { level: 'warning', event });
  const input = {
    ...config.input,
    identity: 'device' in config.input ? identifyCamera(config.input.device) : undefined,
  };
  await checkInput(input, signal);
  const inference = await startInference(config, log, signal);
  const screen = await findScreenSize(config.screen, (message) => log(message, { event: 'screen' }));
  const runFiles = new RunFiles(runFolderOf(config), warnOf('run-files'));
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
    const attempt = occupancy.attempt?.status ?? { state: 'starting', calibration: 'uncalibrated' };
    return { ...attempt, ...frames, gpuFailed: inference.hasFailed };
  }

  function seatNow(): SeatNow {
    const { assignment, vacancy, connected, hasHeardHub } = link;
    const busy = assignment !== null || vacancy !== null;
    return {
      ...{ version: VERSION, connected, busy, providerProblem: inference.problem },
      clockSeconds: hasHeardHub ? Math.round(link.hubTime - Date.now() / 1000) : null,
      attempt: assignment?.attempt ?? null,
      site: assignment?.exam?.site ?? vacancy?.plan?.site ?? null,
      isKnown: busy || occupancy.bar.vacated,
      showsFarewell: occupancy.showsFarewell,
    };
  }

  function changed(): void {
    if (occupancy.meter) void readiness.giveWay();
    for (const onChange of viewers.keys()) onChange();
    const { state, calibration } = status();
    const idle = occupancy.isOpen ? OPEN : EMPTY;
    const summary = occupancy.attempt ? `State: ${state}; calibration: ${calibration}.` : idle;
    if (summary === announced) return;
    announced = summary;
    log(summary, { event: 'state' });
    link.sendStatus(status());
  }

  function follow(): void {
    occupancy.follow();
    runFiles.update(seatNow());
    changed();
  }

  const { liveFps, directory, language } = config;
  const clips = new ClipSender(link, warnOf('clip'));
  const rechecks = new Rechecks(link, clips);
  const readiness = new ReadinessCheck({ input, inference, directory, meter: () => occupancy.meter });
  const occupancy = new Occupancy({
    ...{ input, inference, liveFps, directory, language, screen, link, clips, rechecks, changed },
    log: warnOf('camera'),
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
  link.on('problem', warnOf('link'));
  link.on('connection', (up) =>
    up ? log('Connected to the hub.', { event: 'link' }) : warnOf('link')('Not connected to the hub.'),
  );
  const stopRenewing = keepRenewing(link, config, (message, details) => log(message, { ...details, event: 'renewal' }));
  const heartbeat = setInterval(() => {
    occupancy.tick();
    runFiles.update(seatNow());
    changed();
    link.sendStatus(status());
  }, STATUS_MS);

  return {
    kioskLink: server.link,
    async stop(): Promise<void> {
      clearInterval(heartbeat);
      runFiles.update(seatNow(), false);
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
