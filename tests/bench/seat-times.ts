// How long a drawn candidate takes over card and face, and over a move to another seat, with real agents in Chromium.
import { loadavg } from 'node:os';
import { visitKiosk } from '../../cli/demo/kiosk-visitor.ts';
import { launchChromium } from '../support/browser.ts';
import { heading, openKiosk, press } from '../support/running-kiosk.ts';
import { specimen, startSeatAndHub } from '../support/running-seat.ts';
import { until } from '../support/waiting.ts';

const LOOK = 2;
const settings = { input: { kind: 'rehearsal', part: 'honest', look: LOOK, card: specimen } } as const;

function stopwatch() {
  const start = performance.now();
  return (what: string) => console.log(`${((performance.now() - start) / 1000).toFixed(1).padStart(6)} s  ${what}`);
}

const browser = await launchChromium();
const cleanUps = [() => browser.close()];
try {
  const seat = await startSeatAndHub({ onTestFinished: (cleanUp) => void cleanUps.push(cleanUp) }, settings);
  await seat.openCheckIn(LOOK);
  const spare = await (await seat.startBox('A2', settings)).kioskLink();
  const { page } = await openKiosk(browser, spare);
  await until(() => seat.agent.output.stderr.includes('open for check-in'));

  let [lap, last] = [stopwatch(), ''];
  await visitKiosk(await seat.agent.kioskLink(), (view) => {
    const step = `check-in: ${view.step}${'advice' in view && view.advice === 'starting' ? ', camera starting' : ''}`;
    if (step !== last) lap(step);
    last = step;
  });

  const rechecks = () => seat.hub().records.database.prepare('SELECT count(*) FROM rechecks').pluck().get() as number;
  const before = await until(rechecks);
  lap = stopwatch();
  seat.hub().moveSeat('A1', 'A2');
  await press(page, 'Start calibration');
  lap('move: monitored, and calibration started');
  await until(() => rechecks() > before);
  lap('move: face re-checked');
  await press(page, 'Continue');
  await heading(page, 'You are ready');
  lap(`move: ready, with calibration ${seat.hub().attempts()[0].presence.calibration}`);
  console.log(`Load average ${loadavg()[0].toFixed(1)}`);
} finally {
  for (const cleanUp of cleanUps) await cleanUp();
}
