import { onTestFinished } from 'vitest';
import type { Hub } from '../../hub/hub.ts';
import type { Readiness } from '../../protocol/readiness.ts';
import type { SeatStatus } from '../../protocol/seat-messages.ts';
import { avatarFrame, monitoring, openLink } from './test-centre.ts';
import { eventually } from './waiting.ts';

export const healthy: Readiness = {
  camera: { working: true, problem: null },
  light: 120,
  framesPerSecond: 10,
  provider: 'cpu',
  diskFreeBytes: 41 * 2 ** 30,
  displays: 1,
  temperatureCelsius: 52,
  reach: [],
};

const given =
  'Amara Bruno Chloé Dmitri Esi Farid Grace Hiro Inès Jonas Kavya Liam Mei Noor Oscar Priya Quentin Rosa Sami Tomás';
const family = 'Specimen Sample Example Template Pattern Model Placeholder Stand-Alone Exemplaire Muster';

/** Made-up people, with no two names alike among the first 200. */
export const classOf = (size: number) =>
  Array.from({ length: size }, (_, at) => ({
    studentId: String(40_100 + at).padStart(8, '0'),
    name: `${given.split(' ')[at % 20]} ${family.split(' ')[Math.floor(at / 20) % 10]}`,
  }));

export const seatNames = (rows: string, length: number) =>
  [...rows].flatMap((row) => Array.from({ length }, (_, at) => `${row}${at + 1}`));

/** Enrolled boxes that speak the seats' protocol, with no camera behind them. Change `readiness` or `status` at will. */
export async function plugIn(hub: Hub, names: string[]) {
  const boxes: Record<string, ReturnType<typeof openLink> & { readiness: Readiness; status: SeatStatus }> = {};
  for (const seat of names) {
    const box = { ...openLink(await hub.enrolSeat(seat)), readiness: healthy, status: monitoring };
    box.link.answer('check-readiness', ({ urls }) => ({
      ...box.readiness,
      reach: urls
        .map((url) => new URL(url).host)
        .map((host) => box.readiness.reach.find((each) => each.host === host) ?? { host, reached: true }),
    }));
    boxes[seat] = box;
  }
  const frame = avatarFrame();
  const pulse = setInterval(() => {
    for (const { link, status } of Object.values(boxes)) {
      link.sendStatus(status);
      link.sendFrame(frame);
    }
  }, 1000);
  onTestFinished(() => clearInterval(pulse));
  await eventually(
    () => names.every((seat) => boxes[seat].link.connected) || Promise.reject(new Error('Not connected')),
  );
  return boxes;
}
