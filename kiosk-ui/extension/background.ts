import type { BarView } from '../../protocol/kiosk.ts';
import { AgentLine } from './agent-line.ts';
import type { BarShape, Edge, FromBar, ToBar, ToPage } from './ports.ts';
import { SeatBrowser } from './seat-browser.ts';

/** Chromium stops a service worker that has made no call for 30 s. */
const STAY_AWAKE_MS = 20_000;

interface Page {
  readonly port: chrome.runtime.Port;
  shape: BarShape;
}

const browser = new SeatBrowser();
/** Both by their pair. */
const pages = new Map<string, Page>();
const bars = new Map<string, chrome.runtime.Port>();
let seat: Pick<BarView, 'language' | 'exam'> = { language: 'en', exam: null };
let edge: Edge = 'top';
let turns: Promise<unknown> = browser.load();

/** A step that fails is tried again with the agent's next word, a second later. */
function inTurn(work: () => unknown): void {
  turns = turns.then(work).catch(console.warn);
}

function tell(pair: string): void {
  const page = pages.get(pair);
  if (!page) return;
  const hasBar = browser.holdsExam && !browser.isKiosk(page.port.sender?.tab?.id);
  const fills = page.shape.fills || Boolean(seat.exam?.cover);
  page.port.postMessage((hasBar ? { ...page.shape, fills, edge } : null) satisfies ToPage);
  bars.get(pair)?.postMessage({ ...seat, edge } satisfies ToBar);
}

function tellAll(): void {
  for (const pair of pages.keys()) tell(pair);
}

/** A page of the browser's own has no content script, so only the kiosk can cover it. */
async function coverTheRest(): Promise<void> {
  const covered = new Set([...pages.values()].map(({ port }) => port.sender?.tab?.id));
  const shown = await chrome.tabs.query({ active: true, status: 'complete' });
  if (shown.some(({ id }) => !covered.has(id))) await browser.showKiosk();
}

const agent = new AgentLine({
  onView: (view, link) =>
    inTurn(async () => {
      const wasCovered = seat.exam?.cover;
      seat = { language: view.language, exam: view.exam };
      tellAll();
      await browser.keepKiosk(link);
      await browser.follow(view);
      // Reaching the exam without the kiosk's button must not be a way to sit it unflagged.
      if (view.exam && !view.exam.entered && (await browser.showsSite())) agent.send({ type: 'site-seen' });
      if (wasCovered && view.exam?.cover) await coverTheRest();
    }),
  // This lifts a cover too: a dead agent must not keep anyone from their exam.
  onLost: () =>
    inTurn(() => {
      seat = { ...seat, exam: null };
      tellAll();
      return browser.keepKiosk();
    }),
});

function hearBar(pair: string, message: FromBar): void {
  const page = pages.get(pair);
  if (!page) return;
  if (message.type === 'act') agent.send(message.action);
  else if (message.type === 'show-kiosk') inTurn(() => browser.showKiosk());
  else if (message.type === 'move') {
    edge = edge === 'top' ? 'bottom' : 'top';
    tellAll();
  } else if (message.type === 'shape' && (message.height !== page.shape.height || message.fills !== page.shape.fills)) {
    page.shape = { height: message.height, fills: message.fills };
    tell(pair);
  }
}

chrome.runtime.onConnect.addListener((port) => {
  const [role, pair] = port.name.split(' ');
  if (role === 'page') pages.set(pair, { port, shape: { height: 46, fills: false } });
  else if (port.sender?.origin === location.origin) {
    bars.set(pair, port);
    port.onMessage.addListener((message: FromBar) => hearBar(pair, message));
  }
  port.onDisconnect.addListener(() => {
    if (pages.get(pair)?.port === port) pages.delete(pair);
    if (bars.get(pair) === port) bars.delete(pair);
  });
  inTurn(() => tell(pair));
});

// The browser's error page has no bar, and so no way to call anyone.
chrome.webNavigation.onErrorOccurred.addListener(({ tabId, frameId, error }) => {
  if (frameId !== 0 || error === 'net::ERR_ABORTED') return;
  inTurn(async () => {
    if (!seat.exam || browser.isKiosk(tabId) || !(await chrome.tabs.get(tabId)).active) return;
    agent.send({ type: 'site-down' });
    await browser.showKiosk();
  });
});

// Listening is what has Chromium start this worker with the browser, and again should it ever stop.
chrome.runtime.onStartup.addListener(() => {});
chrome.alarms.onAlarm.addListener(() => {});
void chrome.alarms.create({ periodInMinutes: 0.5 });
setInterval(chrome.runtime.getPlatformInfo, STAY_AWAKE_MS);
