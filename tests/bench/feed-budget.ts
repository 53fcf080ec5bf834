// What one proctor's line carries for 100 seats. `npm run bench -- feed-budget [SECONDS]`
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import mqtt from 'mqtt';
import sharp from 'sharp';
import { ClipCutter } from '../../agent/clips/clip-cutter.ts';
import { encodeVideo } from '../../agent/clips/video-writer.ts';
import { listen } from '../../hub/listen.ts';
import { rulesSchema } from '../../protocol/rules.ts';
import { looks } from '../../rehearsal/looks.ts';
import { Performer } from '../../rehearsal/performer.ts';
import { scriptedSitting } from '../../rehearsal/sitting.ts';
import { feedFrameOf } from '../../vision/hiding/feed-frame.ts';
import { type HiddenJpeg, withoutRgba } from '../../vision/hiding/hidden-frame.ts';
import { Pipeline } from '../../vision/pipeline.ts';
import { openFeedSide, pseudonyms } from '../support/feed-side.ts';
import { FPS } from './support/play.ts';

const seconds = Number(process.argv[2] ?? 60);
const FOOTAGE_SECONDS = 150;
const LIVE_FPS = 2;
const FLAGS_A_SEAT_HOUR = 6;
/** Ethernet, IPv4 and TCP with timestamps. Loopback has no such packets, so they are added by arithmetic. */
const PACKET = { payloadBytes: 1448, headerBytes: 66 };
const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
const kB = (buffers: Buffer[]) => (mean(buffers.map(({ length }) => length)) / 1000).toFixed(1);
/** Each full-size frame's small form, for a seat that is asked for it. */
const smallOf = new Map<Buffer, Buffer>();

/** The seat's own pipeline, clip cutter and encoder, on a drawn candidate. */
async function footage() {
  const performer = new Performer(looks[0], scriptedSitting({ seed: 7, seconds: FOOTAGE_SECONDS, honest: false }));
  const pipeline = await Pipeline.create({ rules: rulesSchema.parse({}) });
  const cutter = new ClipCutter<HiddenJpeg>();
  const [frames, clips]: Buffer[][] = [[], []];
  for (let index = 0; index < FOOTAGE_SECONDS * FPS; index++) {
    const t = index / FPS;
    const { live, recorded, flags } = await pipeline.process({ ...performer.frameAt(t), kind: 'raw', t });
    if (index % (FPS / LIVE_FPS) === 0) {
      const { jpeg } = await feedFrameOf(live, false);
      frames.push(jpeg);
      smallOf.set(jpeg, (await feedFrameOf(live, true)).jpeg);
    }
    for (const cut of cutter.step(t, withoutRgba(recorded), flags)) clips.push(await encodeVideo(cut.frames, FPS));
  }
  return { frames, clips };
}

async function measure(name: string, count: number, frameOf: (seat: number, round: number) => Buffer, clips: Buffer[]) {
  const centre = await openFeedSide();
  const seats = pseudonyms(count);
  centre.seat(...seats);
  const { username, password, caFile, port, topic } = centre.invite().mqtt;
  const startMs = performance.now();
  const wire: number[] = Array(seconds + 5).fill(0);
  const carry = (bytes: number) => (wire[Math.floor((performance.now() - startMs) / 1000)] += bytes);
  const tap = createServer({ noDelay: true }, (near) => {
    const far = connect(port, '127.0.0.1');
    for (const end of [near, far]) end.on('error', () => {});
    near.pipe(far).pipe(near);
    far.on('data', ({ length }) => carry(length * (1 + PACKET.headerBytes / PACKET.payloadBytes)));
  });
  const line = await listen(tap, { host: '127.0.0.1', port: 0 }, 'the benchmark');
  const client = await mqtt.connectAsync(`mqtts://127.0.0.1:${line.port}`, {
    username,
    password,
    ca: readFileSync(caFile),
  });
  const arrivals = new Map(seats.map((seat) => [seat, [startMs]]));
  const awaited = new Map<string, number>();
  const delays = { flags: [] as number[], clips: [] as number[] };
  const frames: Buffer[] = [];
  client.on('message', (topic, payload) => {
    // At worst, each message ends in a packet of its own.
    carry(PACKET.headerBytes);
    const [kind, first, second, third] = topic.split('/').slice(5);
    if (kind === 'frames') frames.push(payload);
    if (kind === 'frames') arrivals.get(first)?.push(performance.now());
    const key = kind === 'flags' ? `flags/${second}` : second === third ? `clips/${first}` : '';
    if (awaited.has(key)) delays[kind].push(performance.now() - Number(awaited.get(key)));
    awaited.delete(key);
  });
  await client.subscribeAsync(topic, { qos: 1 });

  const cpu = process.cpuUsage();
  const [SLICES, sliceMs] = [10, 1000 / LIVE_FPS / 10];
  let raised = 0;
  const askedForSmall = new Set<number>();
  for (let slice = 0; slice * sliceMs < seconds * 1000; slice++) {
    for (let seat = slice % SLICES; seat < count; seat += SLICES) {
      const jpeg = frameOf(seat, Math.floor(slice / SLICES));
      const ruling = centre.side.frame(
        centre.sitting.id,
        seats[seat],
        askedForSmall.has(seat) ? smallOf.get(jpeg) : jpeg,
      );
      if (ruling === 'taken-but-large') askedForSmall.add(seat);
      if (ruling === 'taken-but-small') askedForSmall.delete(seat);
    }
    if (raised < (slice * sliceMs * count * FLAGS_A_SEAT_HOUR) / 3_600_000) {
      const id = centre.raise(seats[(raised * 7) % count]);
      centre.addClip(id, clips[raised++ % clips.length]);
      for (const kind of ['flags', 'clips']) awaited.set(`${kind}/${id}`, performance.now());
    }
    await sleep(startMs + (slice + 1) * sliceMs - performance.now());
  }
  const endMs = performance.now();
  const { user, system } = process.cpuUsage(cpu);
  await client.endAsync(true);
  await Promise.all([line.close(), centre.close()]);

  const mbits = wire.slice(0, seconds).map((bytes) => (bytes * 8) / 1e6);
  const gaps = [...arrivals.values()].flatMap((times) => times.map((at, index) => (times[index + 1] ?? endMs) - at));
  const { width, height } = await sharp(frames.at(-1)).metadata();
  return {
    seats: `${count} ${name}`,
    'Mbit/s': mean(mbits).toFixed(2),
    'worst 3 s': Math.max(...mbits.slice(2).map((_, index) => mean(mbits.slice(index, index + 3)))).toFixed(2),
    'worst 1 s': Math.max(...mbits).toFixed(2),
    frame: `${width}×${height}, ${kB(frames)} kB`,
    'fps a seat': (frames.length / count / seconds).toFixed(2),
    'longest gap, s': (Math.max(...gaps) / 1000).toFixed(2),
    clips: `${delays.clips.length}/${raised}`,
    'slowest flag, ms': Math.round(Math.max(...delays.flags)),
    'slowest clip, ms': Math.round(Math.max(...delays.clips)),
    '% of a core': Math.round((user + system) / 10 / (endMs - startMs)),
  };
}

const { frames, clips } = await footage();
const moving = frames.filter((frame, index) => index === 0 || !frame.equals(frames[index - 1]));
console.log(`${frames.length} live frames of ${kB(frames)} kB, ${moving.length} of them changed`);
console.log(`${clips.length} clips of ${kB(clips)} kB`);
const playing = (pictures: Buffer[]) => (seat: number, round: number) =>
  pictures[(seat * 37 + round) % pictures.length];
console.table([
  await measure('as played', 100, playing(frames), clips),
  await measure('all moving', 100, playing(moving), clips),
  await measure('all still', 100, (seat) => playing(frames)(seat, 0), clips),
  await measure('all moving', 30, playing(moving), clips),
]);
