import type { InputSize, Preprocessing } from '../models/manifest.ts';
import type { Model, Outputs } from '../models/runtime/model.ts';
import { UserError } from '../protocol/user-error.ts';
import type { Picture } from './frame.ts';
import { clamp, type Point, type Region } from './geometry.ts';

/** Positions are whole 256ths of a pixel, so that red and blue can be blended in one integer product. */
const STEPS = 256;
const RED_AND_BLUE = 0xff00ff;
const GREEN = 0xff00;

/** A picture whose levels are read as (level − black) × gain, so that relighting copies no pixel. */
export interface LitPicture extends Picture {
  readonly exposure?: { readonly black: number; readonly gain: number };
}

/** Blended levels are rounded to quarters, and looked up in a table that both relights and normalises them. */
const QUARTERS = 1024;
const tones = new Float32Array(3 * QUARTERS);

function fillTones({ mean, deviation }: Preprocessing, { black, gain } = { black: 0, gain: 1 }): void {
  for (let quarter = 0; quarter < QUARTERS; quarter++) {
    const level = clamp((quarter / 4 - black) * gain, 0, 255);
    for (let plane = 0; plane < 3; plane++)
      tones[plane * QUARTERS + quarter] = (level - mean[plane]) / deviation[plane];
  }
}

/** From two levels in 256ths to the one between them in quarters. */
const blend = (upper: number, lower: number, down: number): number =>
  ((upper << 8) + Math.imul(lower - upper, down) + 0x2000) >> 14;

/** Samples `region` bilinearly into three planes, normalised as `input` says. */
export function sampleRegion(picture: LitPicture, region: Region, input: Preprocessing, planes: Float32Array): void {
  const { width, height, rgb } = picture;
  if (width < 2 || height < 2) throw new UserError(`A picture of ${width}×${height} is too small. Use a larger one.`);
  const pixels = new DataView(rgb.buffer, rgb.byteOffset, rgb.byteLength);
  const { width: columns, height: rows } = input;
  fillTones(input, picture.exposure);
  const order = input.order === 'rgb' ? [0, 1, 2] : [2, 1, 0];
  const [redStart, greenStart, blueStart] = order.map((plane) => plane * columns * rows);
  const [redTones, greenTones, blueTones] = order.map((plane) => plane * QUARTERS);
  const stepX = (STEPS * Math.cos(region.angle) * region.width) / columns;
  const stepY = (STEPS * Math.sin(region.angle) * region.width) / columns;
  const lastX = (width - 1) * STEPS - 1;
  const lastY = (height - 1) * STEPS - 1;
  const margin = input.border === 'black' ? STEPS / 2 + 1 : Number.POSITIVE_INFINITY;
  const rowBytes = 3 * width;

  for (let row = 0, cell = 0; row < rows; row++) {
    const first = pointInRegion(region, 0.5 / columns, (row + 0.5) / rows);
    // Less half a pixel to count from pixel centres; plus half a step so that truncation rounds.
    let exactX = (first.x - 0.5) * STEPS + 0.5;
    let exactY = (first.y - 0.5) * STEPS + 0.5;
    for (const end = cell + columns; cell < end; cell++, exactX += stepX, exactY += stepY) {
      let x = exactX | 0;
      let y = exactY | 0;
      if (x < 0 || y < 0 || x > lastX || y > lastY) {
        if (x < -margin || y < -margin || x > lastX + margin || y > lastY + margin) {
          planes[redStart + cell] = tones[redTones];
          planes[greenStart + cell] = tones[greenTones];
          planes[blueStart + cell] = tones[blueTones];
          continue;
        }
        x = Math.min(lastX, Math.max(0, x));
        y = Math.min(lastY, Math.max(0, y));
      }
      const right = x & 255;
      const left = STEPS - right;
      const down = y & 255;
      const at = ((y >> 8) * rowBytes + (x >> 8) * 3) | 0;
      const upLeft = pixels.getInt32(at, true);
      const upRight = pixels.getInt32(at + 2, true) >> 8;
      const downLeft = pixels.getInt32(at + rowBytes, true);
      const downRight = pixels.getInt32(at + rowBytes + 2, true) >> 8;
      const upper = (Math.imul(upLeft & RED_AND_BLUE, left) + Math.imul(upRight & RED_AND_BLUE, right)) | 0;
      const lower = (Math.imul(downLeft & RED_AND_BLUE, left) + Math.imul(downRight & RED_AND_BLUE, right)) | 0;
      const upperGreen = ((upLeft & GREEN) * left + (upRight & GREEN) * right) >> 8;
      const lowerGreen = ((downLeft & GREEN) * left + (downRight & GREEN) * right) >> 8;
      planes[redStart + cell] = tones[redTones + blend(upper & 0xffff, lower & 0xffff, down)];
      planes[greenStart + cell] = tones[greenTones + blend(upperGreen, lowerGreen, down)];
      planes[blueStart + cell] = tones[blueTones + blend(upper >>> 16, lower >>> 16, down)];
    }
  }
}

/** The pixel at `across` and `down`, each 0 to 1 from the region's own top left. */
export function pointInRegion(region: Region, across: number, down: number): Point {
  const x = (across - 0.5) * region.width;
  const y = (down - 0.5) * region.height;
  const cos = Math.cos(region.angle);
  const sin = Math.sin(region.angle);
  return { x: region.x + x * cos - y * sin, y: region.y + x * sin + y * cos };
}

export function wholePicture({ width, height }: Picture): Region {
  return { x: width / 2, y: height / 2, width, height, angle: 0 };
}

/** The smallest region with the input's proportions that holds the whole picture. */
export function letterbox(picture: Picture, input: InputSize): Region {
  const scale = Math.max(picture.width / input.width, picture.height / input.height);
  return { ...wholePicture(picture), width: scale * input.width, height: scale * input.height };
}

/** Runs a model on a region. The picture must not change until the result comes. */
export function infer(model: Model, picture: Picture, region: Region): Promise<Outputs> {
  return model.run((planes) => sampleRegion(picture, region, model.input, planes));
}
