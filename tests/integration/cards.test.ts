import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { afterAll, expect, it, vi } from 'vitest';
import { ownerOf } from '../../cli/read-card.ts';
import { RosterMatcher } from '../../hub/roster/matcher.ts';
import { cardReading } from '../../protocol/card-reading.ts';
import { drawCardScene } from '../../rehearsal/cards/card-scene.ts';
import { drawCandidate, looks } from '../../rehearsal/draw.ts';
import { CardReader } from '../../vision/card/card-reader.ts';
import { dataPath, hasData } from '../support/data.ts';

vi.setConfig({ testTimeout: 120_000 });
const fetched = vi.spyOn(globalThis, 'fetch').mockRejectedValue(new Error('offline'));
const reader = await CardReader.open();
afterAll(() => reader.close());

const holder = { studentId: '20240358', name: 'Amara Okafor', look: looks[0] };
const classmates = Array.from({ length: 100 }, (_, n) => ({ studentId: `${20240300 + n}`, name: 'Ben Brown' })).filter(
  ({ studentId }) => studentId !== holder.studentId,
);
const matcher = new RosterMatcher([...classmates, holder]);

it.each([
  ['small and tilted', { width: 1280, height: 720, share: 0.25, roll: -20, yaw: 20, glare: 0.5 }],
  ['light on dark', { layout: 'dark', roll: 12 }],
  ['upside down', { roll: 175 }],
  ['sideways', { roll: 92, centre: { x: 0.5, y: 0.5 } }],
] as const)('reads a card that is %s', async (_, scene) => {
  expect(await ownerOf(reader.look(await drawCardScene(holder, scene)), matcher)).toBe(holder);
});

it('reads a mirrored card, and gives its picture square on and the right way round', async () => {
  const { rgb, width, height } = await drawCardScene(holder, { roll: 15, fingers: false });
  const mirrored = await sharp(rgb, { raw: { width, height, channels: 3 } })
    .flop()
    .toBuffer();
  const view = reader.look({ width, height, rgb: mirrored });
  expect(await ownerOf(view, matcher)).toBe(holder);
  const card = view.picture() ?? expect.unreachable();
  expect(card.width / card.height).toBeCloseTo(1.59, 1);
  const red = (across: number, down: number) =>
    card.rgb[3 * (Math.floor(down * card.height) * card.width + Math.floor(across * card.width))];
  // The band is along the top, and the portrait's hair at the left.
  expect(red(0.95, 0.05)).toBeLessThan(red(0.95, 0.95) - 50);
  expect(red(0.17, 0.34)).toBeLessThan(red(0.9, 0.48) - 50);
});

it.each(['barcode', 'qr'] as const)('gives the %s first, offline', async (layout) => {
  const { value } = await reader
    .look(await drawCardScene(holder, { layout, fingers: false }))
    .readings()
    .next();
  expect(value).toEqual({ kind: 'code', codes: [holder.studentId] });
  expect(fetched).not.toHaveBeenCalled();
});

it('selects no classmate for a card that is not on the roster, in readings that the hub accepts', async () => {
  const readings = [];
  for await (const reading of reader.look(await drawCardScene(holder)).readings()) {
    readings.push(cardReading.parse(JSON.parse(JSON.stringify(reading))));
    expect(new RosterMatcher(classmates).matchCard(readings)).toBeNull();
  }
  expect(matcher.matchCard(readings)).toBe(holder);
});

it.runIf(hasData).each(['alb_id_00.jpg', 'aze_passport_00.jpg'])('reads both numbers of %s', async (file) => {
  const truth = JSON.parse(readFileSync(dataPath('cards', 'truth.json'), 'utf8'))[file];
  const { data, info } = await sharp(dataPath('cards', file)).raw().toBuffer({ resolveWithObject: true });
  const readings = [];
  for await (const reading of reader.look({ ...info, rgb: data }).readings()) readings.push(reading);
  for (const studentId of [truth.number, truth.id_number]) {
    for (const name of [`${truth.name} ${truth.surname}`, '']) {
      expect(new RosterMatcher([{ studentId, name }]).matchCard(readings)).toEqual({ studentId, name });
    }
  }
});

it('does not read a blurred frame', async () => {
  const view = reader.look(await drawCardScene(holder, { blur: 6 }));
  expect(view.state).not.toBe('clear');
  expect((await view.readings().next()).done).toBe(true);
});

it('finds nobody where there is no card', async () => {
  const dot = { width: 1, height: 1, rgb: new Uint8Array(3) };
  expect(reader.look(dot).state).toBe('no-card');
  for (const frame of [dot, drawCandidate(looks[1])]) expect(await ownerOf(reader.look(frame), matcher)).toBeNull();
});
