import { setTimeout as sleep } from 'node:timers/promises';
import type { Assignment, SeatStatus } from '../protocol/seat-messages.ts';
import { Attempt, type Seat } from './attempt.ts';
import type { AgentConfig } from './config.ts';
import type { Kiosk } from './kiosk/kiosk.ts';
import { serveKiosk } from './kiosk/server.ts';
import { HubLink } from './link/hub-link.ts';
import { findScreenSize } from './screen-size.ts';
import { checkInput } from './supervisor.ts';

const EMPTY = 'State: empty.';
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
  const pages = new Set<() => void>();
  const frames = { analysed: 0, dropped: 0 };
  let attempt: Attempt | undefined;
  let earlierAttempts: Promise<unknown> = Promise.resolve();
  let announced = EMPTY;

  const kiosk: Kiosk = {
    view: () => attempt?.view ?? { step: 'vacant' },
    act: (action) => attempt?.advance(action) ?? false,
    subscribe(onChange) {
      pages.add(onChange);
      return () => pages.delete(onChange);
    },
  };
  const server = await serveKiosk(kiosk, config.kioskPort);
  let link: HubLink;
  try {
    link = new HubLink(config);
  } catch (error) {
    await server.close();
    throw error;
  }

  function status(): SeatStatus {
    return { state: 'starting', calibration: 'uncalibrated', ...attempt?.status, ...frames };
  }

  function changed(): void {
    for (const page of pages) page();
    const { state, calibration } = status();
    const summary = attempt ? `State: ${state}; calibration: ${calibration}.` : EMPTY;
    if (summary === announced) return;
    announced = summary;
    log(summary);
    link.sendStatus(status());
  }

  const seat: Seat = {
    input: config.input,
    liveFps: config.liveFps,
    screen,
    link,
    log,
    changed,
    isPageOpen: () => pages.size > 0,
    countFrame(dropped) {
      frames.analysed++;
      frames.dropped += dropped;
    },
  };

  function follow(assignment: Assignment | null): void {
    if (assignment && assignment.attempt === attempt?.id) {
      attempt.changeRules(assignment.rules);
      return;
    }
    earlierAttempts = Promise.all([earlierAttempts, attempt?.end()]).then(() => {});
    attempt = assignment ? new Attempt(assignment, seat) : undefined;
    changed();
  }

  link.on('assignment', follow);
  link.on('problem', log);
  link.on('connection', (up) => log(up ? 'Connected to the hub.' : 'Not connected to the hub.'));
  const heartbeat = setInterval(() => {
    attempt?.advance({ type: 'tick' });
    link.sendStatus(status());
  }, STATUS_MS);

  return {
    kioskLink: server.link,
    async stop(): Promise<void> {
      clearInterval(heartbeat);
      link.off('assignment', follow);
      const ending = attempt?.end();
      attempt = undefined;
      link.sendStatus(status());
      await Promise.all([server.close(), ending, earlierAttempts]);
      const deadline = performance.now() + DRAIN_MS;
      while (link.connected && link.pending > 0 && performance.now() < deadline) await sleep(25);
      link.removeAllListeners();
      await link.close();
    },
  };
}
