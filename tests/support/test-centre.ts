import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createCanvas } from '@napi-rs/canvas';
import mqtt from 'mqtt';
import { onTestFinished, vi } from 'vitest';
import { HubLink } from '../../agent/link/hub-link.ts';
import { type HubOptions, type ProctorInvitation, type SittingOptions, startHub } from '../../hub/hub.ts';
import { modelVersion } from '../../models/manifest.ts';
import type { FeedFlag, Wall } from '../../protocol/feed-messages.ts';
import type { Flag } from '../../protocol/flag.ts';
import type { ClockReading, Receipt, SeatCredentials, SeatStatus } from '../../protocol/seat-messages.ts';
import type { CandidateDetails } from '../../protocol/staff.ts';
import { drawScene } from '../../vision/hiding/draw-scene.ts';
import type { HiddenJpeg } from '../../vision/hiding/hidden-frame.ts';
import { EMPTY_SCENE, type Scene } from '../../vision/hiding/scene.ts';
import { scratchFolder } from './scratch.ts';
import { eventually } from './waiting.ts';

/** Every file below a folder, end to end. */
export function bytesIn(folder: string) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return Buffer.concat(files.map(({ parentPath, name }) => readFileSync(join(parentPath, name))));
}

/** Moves the wall clock of this process on, until the test ends. */
export function travel(ms: number) {
  const now = Date.now() + ms;
  const clock = vi.spyOn(Date, 'now').mockReturnValue(now);
  onTestFinished(() => clock.mockRestore());
}

export function avatarFrame(yaw = 0, scene: Partial<Scene> = {}) {
  const canvas = createCanvas(320, 240);
  const head = { yaw, pitch: 0, roll: 0 };
  const figure = { place: { x: 0, y: 0 }, lean: 0, head, eyes: { yaw: 0, pitch: 0, shut: false } };
  drawScene(canvas.getContext('2d'), { ...EMPTY_SCENE, figure, gaze: { x: 0.5 + yaw / 40, y: 0.5 }, ...scene });
  return { mode: 'avatar', t: 0, width: 320, height: 240, jpeg: canvas.encodeSync('jpeg', 75) } as HiddenJpeg;
}

export function sampleFlag(changes: Partial<Flag> = {}): Flag {
  const id = randomUUID();
  return {
    id,
    group: id,
    kind: 'gaze-off-screen',
    start: 1_800_000_000,
    end: null,
    reason: 'Looked off the screen to their left',
    priority: 'medium',
    thresholds: { minSeconds: 2 },
    models: { 'face-mesh': modelVersion('face-mesh') },
    ...changes,
  };
}

/** Two seconds of video. `extra` goes to ffmpeg between the picture's input and the output. */
export function sampleMp4(extra = ['-c:v', 'libx264'], input = avatarFrame(35).jpeg) {
  const file = join(scratchFolder(), 'clip.mp4');
  const source = ['-v', 'error', '-f', 'image2pipe', '-r', '5', '-c:v', 'mjpeg', '-i', '-'];
  execFileSync('ffmpeg', [...source, ...extra, '-pix_fmt', 'yuv420p', file], {
    input: Buffer.concat(Array(10).fill(input)),
  });
  return readFileSync(file);
}

export const clipOf = (flag: Flag, mp4: Uint8Array) =>
  ({ flagId: flag.id, mode: 'avatar', start: flag.start - 2, end: flag.start + 6, mp4 }) as const;

export const monitoring: SeatStatus = { state: 'monitoring', calibration: 'good', analysed: 1, dropped: 0 };

export function openLink(credentials: SeatCredentials, directory = scratchFolder(), clock?: () => ClockReading) {
  const link = new HubLink({ credentials, directory, clock });
  const receipts: Receipt[] = [];
  link.on('receipt', (receipt) => receipts.push(receipt));
  let pulse: NodeJS.Timeout | undefined;
  const fallSilent = () => clearInterval(pulse);
  onTestFinished(() => {
    fallSilent();
    return link.close();
  });
  return {
    link,
    receipts,
    directory,
    fallSilent,
    /** Behaves as a running agent does. */
    keepSending(status: Partial<SeatStatus> = {}, frame: HiddenJpeg | null = avatarFrame()) {
      fallSilent();
      pulse = setInterval(() => {
        link.sendStatus({ ...monitoring, ...status });
        if (frame) link.sendFrame(frame);
      }, 250);
    },
    delivered: () =>
      eventually(() => {
        if (link.pending > 0) throw new Error('The outbox is not empty');
      }),
  };
}

export async function connectMqtt(url: string, options: mqtt.IClientOptions) {
  const client = await mqtt.connectAsync(url, { protocolVersion: 4, reconnectPeriod: 0, ...options }, false);
  client.on('error', () => {});
  onTestFinished(async () => void (await client.endAsync(true)));
  return client;
}

export const closing = (client: mqtt.MqttClient) => new Promise<void>((resolve) => client.once('close', resolve));

export async function watchFeed(
  { mqtt: { url, username, password, caFile, topic } }: ProctorInvitation,
  filter = topic,
) {
  const client = await connectMqtt(url, { username, password, ca: readFileSync(caFile), clientId: 'desk' });
  const messages: { topic: string; payload: Buffer }[] = [];
  client.on('message', (topic, payload) => messages.push({ topic, payload }));
  await client.subscribeAsync(filter, { qos: 1 });
  const on = (part: string) => messages.filter(({ topic }) => topic.includes(part)).map(({ payload }) => payload);
  const flagCopies = (): FeedFlag[] => on('/flags/').map((payload) => JSON.parse(String(payload)));
  return {
    client,
    messages,
    flagCopies,
    frames: () => on('/frames/'),
    wall: (): Wall | null => JSON.parse(String(on('/wall').at(-1) ?? null)),
    // A retained copy may arrive after a newer live one.
    flags() {
      const current = new Map<string, FeedFlag>();
      for (const flag of flagCopies())
        if (flag.revision >= (current.get(flag.id)?.revision ?? 0)) current.set(flag.id, flag);
      return [...current.values()];
    },
  };
}

/** A real hub on loopback with one sitting, closed when the test ends. */
export async function openCentre(options: Partial<HubOptions> = {}, rules: Partial<SittingOptions> = {}) {
  const log: string[] = [];
  const ports = { seats: 0, feed: 0, proctors: 0 };
  const settings = { directory: scratchFolder(), host: '127.0.0.1', ports, log: log.push.bind(log), ...options };
  const hub = await startHub(settings);
  const sitting = hub.createSitting({ title: 'Statistics 101', ...rules });
  const centre = {
    hub,
    sitting,
    log,
    directory: settings.directory,
    invitation: hub.inviteProctor(sitting.id),
    async restart() {
      await centre.hub.close();
      centre.hub = await startHub({ ...settings, ports: hub.ports });
    },
    async seat(seat = 'A1', inSitting = sitting.id, candidate?: CandidateDetails) {
      const attempt = centre.hub.seatCandidate({ sitting: inSitting, seat, candidate });
      const credentials = await centre.hub.enrolSeat(seat);
      const opened = openLink(credentials);
      await once(opened.link, 'assignment');
      return { ...opened, attempt, credentials };
    },
  };
  onTestFinished(() => centre.hub.close());
  return centre;
}
