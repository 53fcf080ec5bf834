// Memory, CPU and traffic of one real `invigil agent` with all its processes. `npm run bench -- agent [SECONDS] [SCENE...]`
import { subscribe } from 'node:diagnostics_channel';
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { openSource } from '../../agent/capture/frame-source.ts';
import { READING_SIZE } from '../../agent/capture/frames.ts';
import { rulesSchema } from '../../protocol/rules.ts';
import { drawCardScene } from '../../rehearsal/cards/card-scene.ts';
import { looks } from '../../rehearsal/looks.ts';
import { Pipeline } from '../../vision/pipeline.ts';
import { median } from '../../vision/statistics.ts';
import { dataPath } from '../support/data.ts';
import { FPS } from './support/play.ts';
import { familyOf, type Member, MemoryWatch, totalOf } from './support/process-family.ts';
import { type BenchSeat, flagsOf, statusOf, withSeat } from './support/seat-bench.ts';
import { AS_WEBCAM, made, webcamVideo } from './support/seat-footage.ts';

const [seconds = '60', ...chosen] = process.argv.slice(2);
const SAMPLE_MS = 25;
/** The code is still being compiled until then, which counts towards memory and not towards CPU or traffic. */
const WARM_UP_SECONDS = 15;
const TRAFFIC_WINDOW_MS = 1000;

/** A card of nobody on the roster, so that the reader never rests. */
async function cardVideo() {
  const holder = { studentId: '99887766', name: 'Unknown Person', look: looks[0] };
  const { width, height, rgb } = await drawCardScene(holder, READING_SIZE);
  const input = ['-f', 'rawvideo', '-pix_fmt', 'rgb24', '-s', `${width}x${height}`, '-r', `${FPS}`, '-i', '-'];
  return made('card.avi', () => [...input, '-vf', 'loop=599:1', ...AS_WEBCAM], rgb);
}

const glances = () => dataPath('videos', 'glance-left.mp4');
const scenes = {
  still: { video: () => webcamVideo('webcam-still'), alone: true },
  moving: { video: () => webcamVideo('webcam-expressions'), alone: true },
  /** Hands over the face, and a second person. */
  busy: { video: () => webcamVideo('woman', 'two-people') },
  /** H.264 that raises a flag on every lap, with the kiosk's plain preview open. */
  flags: { video: glances, preview: true },
  blur: { video: glances, preview: true, hiding: 'blur' },
  /** Through OpenCV, in the worker, as a webcam is read. */
  camera: { video: () => webcamVideo('glance-left'), preload: 'recorded-camera.mjs' },
  'check-in': { video: cardVideo, checksIn: true },
  'camera-check-in': { video: cardVideo, checksIn: true, preload: 'recorded-camera.mjs' },
};

/** Under the hub's TLS, so that their counts are of bytes on the wire. */
const accepted: Socket[] = [];
subscribe('net.server.socket', ({ socket }) => accepted.push(socket));

function cpuByRole(family: Member[]) {
  const sum = (role: string, field: 'ownMs' | 'reapedMs') =>
    totalOf(family, (it) => (it.role === role ? it[field] : 0));
  return {
    decoder: sum('decoder', 'ownMs') + sum('worker', 'reapedMs'),
    worker: sum('worker', 'ownMs'),
    agent: sum('main', 'ownMs'),
    encoder: sum('encoder', 'ownMs') + sum('main', 'reapedMs'),
  };
}

/** CPU ms a frame of the pipeline alone, over the same stretch of the same video, with no pause between frames. */
async function pipelineAlone(path: string) {
  const pipeline = await Pipeline.create({ rules: rulesSchema.parse({}) });
  const costs = [];
  for await (const frame of await openSource({ kind: 'video', path }, { fps: FPS, loop: true })) {
    if (frame.t >= WARM_UP_SECONDS + Number(seconds)) break;
    const before = process.cpuUsage();
    await pipeline.process(frame);
    if (frame.t >= WARM_UP_SECONDS) costs.push(process.cpuUsage(before));
  }
  return totalOf(costs, ({ user, system }) => user + system) / 1000 / costs.length;
}

async function measure(seat: BenchSeat, warmUpSeconds: number) {
  const memory = new MemoryWatch();
  const line = () => accepted.findLast(({ localPort }) => localPort === seat.hub().ports.seats);
  const reading = () => ({ at: performance.now(), bytes: line().bytesRead + line().bytesWritten });
  const windows = [];
  for (const end = Date.now() + warmUpSeconds * 1000; Date.now() < end; await sleep(SAMPLE_MS)) {
    memory.sample(seat.agent.pid);
  }
  const [cpuBefore, first] = [cpuByRole(familyOf(seat.agent.pid)), reading()];
  const droppedBefore = statusOf(seat).dropped;
  for (let opened = first; performance.now() < first.at + seconds * 1000; await sleep(SAMPLE_MS)) {
    memory.sample(seat.agent.pid);
    if (performance.now() < opened.at + TRAFFIC_WINDOW_MS) continue;
    const closed = reading();
    windows.push((8 * (closed.bytes - opened.bytes)) / (closed.at - opened.at));
    opened = closed;
  }
  const [cpuAfter, last] = [cpuByRole(familyOf(seat.agent.pid)), reading()];
  const dropped = statusOf(seat).dropped - droppedBefore;
  const frames = (FPS * (last.at - first.at)) / 1000 - dropped;
  const cpu = Object.entries(cpuAfter).map(([role, ms]) => [role, (ms - cpuBefore[role]) / frames]);
  return {
    memory: { median: median(memory.totals), peak: memory.peak.rss, pss: memory.peak.pss, ...memory.peak.parts },
    cpu: { total: totalOf(cpu, ([, ms]) => ms), ...Object.fromEntries(cpu), dropped },
    traffic: {
      steady: median(windows),
      'with clips and re-checks': (8 * (last.bytes - first.bytes)) / (last.at - first.at),
      flags: flagsOf(seat),
    },
  };
}

const tables = { memory: {}, cpu: {}, traffic: {} };
const rounded = (row: object, decimals: number) =>
  Object.fromEntries(Object.entries(row).map(([name, value]) => [name, Number(value.toFixed(decimals))]));

for (const name of chosen.length > 0 ? chosen : Object.keys(scenes)) {
  const scene = scenes[name];
  const path = await scene.video();
  const input = scene.preload ? { kind: 'camera', device: path } : { kind: 'video', path };
  const found = await withSeat({ ...scene, input }, (seat) => measure(seat, scene.checksIn ? 0 : WARM_UP_SECONDS));
  tables.memory[name] = rounded(found.memory, 0);
  if (scene.checksIn) continue;
  tables.cpu[name] = rounded({ ...found.cpu, ...(scene.alone && { 'pipeline alone': await pipelineAlone(path) }) }, 2);
  tables.traffic[name] = rounded(found.traffic, 0);
}
console.log('Resident MB of all processes; PSS and each part at the peak. Shared pages count in each part.');
console.table(tables.memory);
console.log('CPU ms a frame.');
console.table(tables.cpu);
console.log('kbit/s on the TLS socket, both ways. Steady is the median second.');
console.table(tables.traffic);
