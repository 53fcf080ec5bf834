// Whether a real agent's memory stays flat over an exam, played faster than life. `npm run bench -- agent-hours [FRAMES]`
import { setTimeout as sleep } from 'node:timers/promises';
import { median } from '../../vision/statistics.ts';
import { MemoryWatch, openFilesOf } from './support/process-family.ts';
import { flagsOf, statusOf, withSeat } from './support/seat-bench.ts';
import { webcamVideo } from './support/seat-footage.ts';

const FRAMES = Number(process.argv[2] ?? 108_000);
const STRETCHES = 12;
const SAMPLE_MS = 100;
const SAMPLES_A_STATUS = 10;

/** Mostly sitting still, as in an exam, with some flags in each lap of four and a half minutes. */
const quiet = ['webcam-still', 'webcam-still'];
const path = webcamVideo(...quiet, 'glance-left', 'webcam-expressions', ...quiet, 'two-people');
await withSeat({ input: { kind: 'video', path }, preload: 'hurried-clock.mjs' }, async (seat) => {
  const worker = seat.worker();
  console.log('Resident MB in each stretch: medians, then the peak of all processes together and its PSS.');
  for (let stretch = 1; stretch <= STRETCHES; stretch++) {
    const memory = new MemoryWatch();
    const sizes = { main: [], worker: [], decoder: [], encoder: [] };
    while (statusOf(seat).analysed < (FRAMES * stretch) / STRETCHES) {
      for (let sample = 0; sample < SAMPLES_A_STATUS; sample++, await sleep(SAMPLE_MS)) {
        for (const { role, rss } of memory.sample(seat.agent.pid)) sizes[role].push(rss);
      }
    }
    const { analysed, dropped } = statusOf(seat);
    const { rss: peak, pss } = memory.peak;
    const row = {
      ...{ frames: analysed, agent: median(sizes.main), worker: median(sizes.worker), all: median(memory.totals) },
      ...{ peak, pss, files: openFilesOf(memory.sample(seat.agent.pid)), flags: flagsOf(seat), dropped },
    };
    const cells = Object.entries(row).map(([name, value]) => `${name} ${Math.round(value)}`);
    console.log(cells.join('  '));
  }
  // A new worker starts with clean memory, which would hide a leak.
  if (seat.worker() !== worker) throw new Error(`The worker was replaced: ${seat.agent.output.stderr}`);
});
