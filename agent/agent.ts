import { setTimeout as sleep } from 'node:timers/promises';
import { inPersonRules } from '../protocol/checkin.ts';
import type { KioskAction } from '../protocol/kiosk.ts';
import type { SeatStatus } from '../protocol/seat-messages.ts';
import { Attempt, type Seat } from './attempt.ts';
import { liveClock } from './capture/live.ts';
import { FrontDesk } from './checkin/front-desk.ts';
import { ClipSender } from './clips/clip-sender.ts';
import type { AgentConfig } from './config.ts';
import type { Kiosk } from './kiosk/kiosk.ts';
import { serveKiosk } from './kiosk/server.ts';
import { HubLink } from './link/hub-link.ts';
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
  const pages = new Set<() => void>();
  const frames = { analysed: 0, dropped: 0 };
  let attempt: Attempt | undefined;
  let desk: FrontDesk | undefined;
  let earlierAttempts: Promise<unknown> = Promise.resolve();
  let announced = EMPTY;

  const kiosk: Kiosk = {
    view: () => attempt?.view ?? desk?.view ?? { step: 'vacant' },
    act,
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
    const summary = attempt ? `State: ${state}; calibration: ${calibration}.` : desk ? OPEN : EMPTY;
    if (summary === announced) return;
    announced = summary;
    log(summary);
    link.sendStatus(status());
  }

  function act(action: KioskAction): boolean {
    if (action.type !== 'withdraw') return attempt?.advance(action) ?? desk?.act(action) ?? false;
    const { assignment } = link;
    if (assignment?.identity !== 'rechecked') return false;
    rechecks.forget(assignment.attempt);
    const inPerson = { ...assignment, identity: 'in-person', rules: inPersonRules(assignment.rules) } as const;
    void link.amendAssignment(inPerson, 'withdraw-consent', { attempt: assignment.attempt, at: liveClock() });
    return true;
  }

  const clips = new ClipSender(link, log);
  const rechecks = new Rechecks(link, clips);
  const seat: Seat & { link: HubLink } = {
    input: config.input,
    liveFps: config.liveFps,
    screen,
    link,
    clips,
    rechecks,
    log,
    changed,
    isPageOpen: () => pages.size > 0,
    countFrame(dropped) {
      frames.analysed++;
      frames.dropped += dropped;
    },
  };

  function follow(): void {
    const { assignment, vacancy } = link;
    if (assignment && assignment.attempt === attempt?.id) attempt.reassign(assignment);
    else if (desk && vacancy?.sitting === desk.vacancy.sitting && vacancy.desk === desk.vacancy.desk)
      desk.vacancy = vacancy;
    else {
      earlierAttempts = Promise.all([earlierAttempts, attempt?.end(), desk?.end()]).then(() => {});
      attempt = assignment ? new Attempt(assignment, seat) : undefined;
      desk = vacancy ? new FrontDesk(vacancy, seat) : undefined;
    }
    changed();
  }

  link.answer('recheck-answer', (answer) => rechecks.hear(answer));
  link.answer('seal-recent', async ({ attempt: id, flagId, seconds, secondsAgo }) => ({
    sealed: attempt?.id === id && (await attempt.sealRecent(flagId, seconds, secondsAgo)),
  }));
  link.on('assignment', follow);
  link.on('problem', log);
  link.on('connection', (up) => log(up ? 'Connected to the hub.' : 'Not connected to the hub.'));
  const stopRenewing = keepRenewing(link, config, log);
  const heartbeat = setInterval(() => {
    attempt?.advance({ type: 'tick' });
    desk?.tick();
    link.sendStatus(status());
  }, STATUS_MS);

  return {
    kioskLink: server.link,
    async stop(): Promise<void> {
      clearInterval(heartbeat);
      stopRenewing();
      link.off('assignment', follow);
      const ending = (attempt ?? desk)?.end();
      [attempt, desk] = [undefined, undefined];
      link.sendStatus(status());
      await Promise.all([server.close(), ending, earlierAttempts]);
      const deadline = performance.now() + DRAIN_MS;
      while (link.connected && link.pending > 0 && performance.now() < deadline) await sleep(25);
      link.removeAllListeners();
      await link.close();
    },
  };
}
