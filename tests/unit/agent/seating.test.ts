import { expect, it } from 'vitest';
import { type Scene, seatingAdvice } from '../../../agent/kiosk/seating.ts';
import { sizeOfDisplays } from '../../../agent/screen-size.ts';

const box = { x: 320, y: 240, width: 150, height: 190 };
const seated: Scene = { width: 640, height: 480, face: { box }, others: [], fault: null, brightness: 110 };
const faceAt = (change: Partial<typeof box>) => ({ face: { box: { ...box, ...change } } });

it.each<[string, Partial<Scene>]>([
  ['well-seated', {}],
  ['well-seated', { brightness: 45 }],
  ['well-seated', { width: 360, height: 640, ...faceAt({ x: 180, y: 320 }) }],
  ['no-face', { face: null }],
  ['too-dark', { face: null, brightness: 35 }],
  ['too-dark', { face: null, fault: 'dark' }],
  ['too-dark', { brightness: 22 }],
  ['no-camera', { face: null, fault: 'covered' }],
  ['no-camera', { fault: 'frozen' }],
  ['too-near', faceAt({ height: 380 })],
  ['too-far', faceAt({ height: 70, x: 600 })],
  ['move-right', faceAt({ x: 500 })],
  ['move-left', faceAt({ x: 140 })],
  ['too-high', faceAt({ y: 100 })],
  ['too-low', faceAt({ y: 380 })],
  ['someone-else', { others: [box] }],
])('advises %s for %j', (advice, change) => {
  expect(seatingAdvice({ ...seated, ...change })).toBe(advice);
});

const display = { main: true, sizeX: 527, sizeY: 296, currentResX: 1920, currentResY: 1080 };

it('takes the main display’s millimetres, turned as it is mounted', () => {
  expect(sizeOfDisplays([{ ...display, main: false, sizeX: 310 }, display])).toEqual({ widthCm: 52.7, heightCm: 29.6 });
  expect(sizeOfDisplays([{ ...display, currentResX: 1080, currentResY: 1920 }])).toEqual({
    widthCm: 29.6,
    heightCm: 52.7,
  });
});

it.each([
  [0, 0],
  [null, null],
  [Number.NaN, Number.NaN],
  [160, 90],
  [1600, 900],
])('does not believe a display of %s × %s mm', (sizeX, sizeY) => {
  expect(sizeOfDisplays([{ ...display, sizeX, sizeY }])).toBeNull();
  expect(sizeOfDisplays([])).toBeNull();
});
