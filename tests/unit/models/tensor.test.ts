import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MODELS, type Preprocessing } from '../../../models/manifest.ts';
import { UserError } from '../../../protocol/user-error.ts';
import type { Picture } from '../../../vision/frame.ts';
import { clamp, type Region } from '../../../vision/geometry.ts';
import { letterbox, pointInRegion, sampleRegion, wholePicture } from '../../../vision/tensor.ts';

const PLAIN: Preprocessing = {
  width: 2,
  height: 2,
  order: 'rgb',
  mean: [0, 0, 0],
  deviation: [1, 1, 1],
  border: 'edge',
};
const SQUARE: Picture = { width: 2, height: 2, rgb: Uint8Array.of(10, 11, 12, 20, 21, 22, 30, 31, 32, 40, 41, 42) };

function sample(picture: Picture, region: Region, input: Preprocessing) {
  const planes = new Float32Array(3 * input.width * input.height).fill(Number.NaN);
  sampleRegion(picture, region, input, planes);
  return [...planes];
}

const rounded = (...args: Parameters<typeof sample>) => sample(...args).map((level) => Math.round(level) | 0);

function exactLevel({ width, height, rgb }: Picture, x: number, y: number, channel: number) {
  const [across, down] = [clamp(x - 0.5, 0, width - 1), clamp(y - 0.5, 0, height - 1)];
  let level = 0;
  for (let pixel = 0; pixel < width * height; pixel++) {
    const weight =
      Math.max(0, 1 - Math.abs((pixel % width) - across)) * Math.max(0, 1 - Math.abs(Math.floor(pixel / width) - down));
    level += weight * rgb[3 * pixel + channel];
  }
  return level;
}

describe('sampleRegion', () => {
  it('writes a plane for each channel, in the order and scale that the model wants', () => {
    const input = { ...PLAIN, order: 'bgr', mean: [2, 1, 0], deviation: [10, 5, 2] } as const;
    expect(rounded(SQUARE, wholePicture(SQUARE), input)).toEqual([1, 2, 3, 4, 2, 4, 6, 8, 5, 10, 15, 20]);
  });

  it("starts a region that is turned clockwise at the picture's top right", () => {
    expect(rounded(SQUARE, { ...wholePicture(SQUARE), angle: Math.PI / 2 }, PLAIN).slice(0, 4)).toEqual([
      20, 40, 10, 30,
    ]);
  });

  it.each([
    ['black', [0, 10, 20, 0, 0, 30, 40, 0]],
    ['edge', [10, 10, 20, 20, 30, 30, 40, 40]],
  ] as const)('fills a letterbox with %s', (border, reds) => {
    const input = { ...PLAIN, width: 4, border };
    expect(rounded(SQUARE, letterbox(SQUARE, input), input).slice(0, 8)).toEqual(reds);
  });

  it('is within two levels of exact bilinear sampling, wherever the region lies', () => {
    const side = fc.integer({ min: 2, max: 7 });
    const pictures = fc.tuple(side, side).chain(([width, height]) => {
      const length = 3 * width * height + 1;
      // An odd offset, as a frame cut from a stream may have.
      return fc
        .uint8Array({ minLength: length, maxLength: length })
        .map((bytes) => ({ width, height, rgb: bytes.subarray(1) }));
    });
    const between = (min: number, max: number) =>
      fc.integer({ min: 100 * min, max: 100 * max }).map((each) => each / 100);
    const regions = fc.record({
      x: between(-3, 10),
      y: between(-3, 10),
      width: between(0, 12),
      height: between(0, 12),
      angle: between(-4, 4),
    });
    fc.assert(
      fc.property(pictures, regions, (picture, region) => {
        for (const [at, level] of sample(picture, region, { ...PLAIN, width: 4, height: 3 }).entries()) {
          const { x, y } = pointInRegion(region, ((at % 4) + 0.5) / 4, (Math.floor((at % 12) / 4) + 0.5) / 3);
          expect(Math.abs(level - exactLevel(picture, x, y, Math.floor(at / 12)))).toBeLessThanOrEqual(2);
        }
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it.each([Number.NaN, Number.POSITIVE_INFINITY, 1e12])('stays inside the picture for a region at %d', (x) => {
    expect(sample(SQUARE, { ...wholePicture(SQUARE), x }, MODELS['face-near'].input).every(Number.isFinite)).toBe(true);
  });

  it('refuses a picture one pixel wide', () => {
    expect(() => sample({ ...SQUARE, width: 1, height: 4 }, wholePicture(SQUARE), PLAIN)).toThrow(UserError);
  });
});
