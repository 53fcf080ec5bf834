// The memory of one `invigil agent` and all its processes, on real video, with the kiosk's plain preview open.
import { setTimeout as sleep } from 'node:timers/promises';
import { hidingModes } from '../../protocol/rules.ts';
import { dataPath } from '../support/data.ts';
import { descendantsOf, livingProcesses } from '../support/running-command.ts';
import { startSeatAndHub } from '../support/running-seat.ts';

const SECONDS = Number(process.env.BENCH_SECONDS ?? 60);
const SAMPLE_MS = 100;
/** It raises a flag on every lap, so the clip encoder is counted too. */
const path = dataPath('videos', 'glance-left.mp4');

function roleOf(args: string) {
  if (args.includes('libx264')) return 'encoder';
  if (/ffmpeg|ffprobe/.test(args)) return 'decoder';
  return args.includes('worker/main.js') ? 'worker' : 'agent';
}

const rows = [];
for (const hiding of hidingModes.filter((mode) => mode !== 'mask')) {
  let cleanUp = async () => {};
  const seat = await startSeatAndHub(
    { onTestFinished: (given) => (cleanUp = given) },
    { input: { kind: 'video', path } },
  );
  try {
    seat.hub().seatCandidate({ sitting: seat.hub().createSitting({ title: 'Bench', hiding }).id, seat: 'A1' });
    await seat.shown('monitoring');
    const kiosk = new URL(await seat.agent.printed(/(http\S+)\n/));
    const views = await fetch(`${kiosk.origin}/api/views?token=${kiosk.hash.slice(1)}`);
    views.body?.pipeTo(new WritableStream()).catch(() => {});

    const totals: number[] = [];
    const peaks: Record<string, number> = {};
    for (const end = Date.now() + SECONDS * 1000; Date.now() < end; await sleep(SAMPLE_MS)) {
      const all = livingProcesses();
      const family = [...all.filter(({ pid }) => pid === seat.agent.pid), ...descendantsOf(seat.agent.pid, all)];
      // Between fork and exec a child shares, and so seems to double, its parent's memory.
      const own = family.filter(
        (child) => !family.some(({ pid, args }) => pid === child.parent && args === child.args),
      );
      totals.push(own.reduce((sum, { megabytes }) => sum + megabytes, 0));
      for (const { args, megabytes } of own)
        peaks[roleOf(args)] = Math.max(peaks[roleOf(args)] ?? 0, Math.round(megabytes));
    }
    const { analysed, dropped } = seat.hub().attempts()[0].status ?? {};
    const median = Math.round(totals.toSorted((a, b) => a - b)[totals.length >> 1]);
    rows.push({ hiding, median, peak: Math.round(Math.max(...totals)), ...peaks, analysed, dropped });
  } finally {
    await cleanUp();
  }
}
console.log(
  `Resident MB over ${SECONDS} s: all processes together, then each one's own peak. Shared pages count in each.`,
);
console.table(rows);
