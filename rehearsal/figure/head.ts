import { chance, wander } from '../chance.ts';
import { mix, smoothstep } from '../curves.ts';
import type { Colour, Look } from '../looks.ts';
import type { Turn } from '../pose.ts';
import { type Mesh, solid, steps } from '../render/mesh.ts';
import { blend, colourOf, opaque, type Painting, type Texture, tint } from '../render/paint.ts';
import type { Raster } from '../render/raster.ts';
import { minus, rotation, turn, turnBack, type Vector } from '../render/space.ts';
import { type EyePose, type EyeTexel, isNearEye, paintEyes } from './eyes.ts';
import { ears, glasses, paintFace } from './face.ts';
import { aboveHairline, CHIN_Y, CROWN_Y, PIVOT, skullAt } from './skull.ts';

/** The texture goes once round the head, from the nape, with more of its width given to the face. */
function degreesAt(across: number): number {
  const offset = 2 * across - 1;
  return 180 * offset * (0.55 + 0.45 * offset * offset);
}

function heightAt(down: number): number {
  return mix(CROWN_Y, CHIN_Y, down);
}

const COLUMNS = [...steps(0, 0.29, 8), ...steps(0.32, 0.68, 26), ...steps(0.71, 1, 8)];
const ROWS = [0, 0.013, ...steps(0.044, 0.35, 7), ...steps(0.38, 0.94, 22), 0.96, 0.987, 1];

/** A 3D head with hair, ears and eyes that move. */
export class Head {
  readonly #look: Look;
  readonly #texture: Texture = { width: 384, height: 288, texels: new Int32Array(384 * 288) };
  readonly #eyeTexels: EyeTexel[] = [];
  readonly #parts: Mesh[];

  constructor(look: Look) {
    this.#look = look;
    this.#wrapSkin(paintFace(look));
    this.#parts = [
      solid(this.#texture, (across, down) => skullAt(look, degreesAt(across), heightAt(down)), COLUMNS, ROWS),
      ...(look.hairstyle === 'long' ? [] : ears(look)),
      ...(look.glasses ? glasses() : []),
    ];
  }

  draw(raster: Raster, pivot: Vector, pose: Turn & EyePose): void {
    const turned = rotation(pose);
    const origin = minus(pivot, turn(turned, PIVOT));
    paintEyes(this.#texture, this.#eyeTexels, this.#look, pose, turnBack(turned, minus([0, 0, 0], origin)));
    raster.draw(this.#parts, turned, origin);
  }

  #wrapSkin(face: Painting): void {
    const look = this.#look;
    const { width, height, texels } = this.#texture;
    for (let index = 0; index < texels.length; index++) {
      const degrees = degreesAt((index % width) / (width - 1));
      const y = heightAt(Math.floor(index / width) / (height - 1));
      const strand = strandAt(look, degrees, y, index);
      const hairShare = smoothstep(-0.35, 0.35, aboveHairline(look, degrees, y) + 0.25 * strand);
      let colour = tint(look.hair, 1 + 0.4 * strand);
      if (hairShare < 1) {
        const point = skullAt(look, degrees, y);
        const skin = tint(sample(face, point), 0.98 + 0.04 * chance(index));
        if (isNearEye(point)) this.#eyeTexels.push({ index, point, skin });
        colour = blend(skin, colour, hairShare);
      }
      texels[index] = opaque(...colour);
    }
  }
}

/** From -1 for a dark hair to 1 for a light one. */
function strandAt({ hairstyle }: Look, degrees: number, y: number, index: number): number {
  if (hairstyle === 'cropped' || hairstyle === 'full') return 2 * chance(index, 1) - 1;
  const combed = Math.abs(degrees) + 3 * Math.max(0, y - 4);
  return 0.6 * wander(combed / 1.2, 1) + 0.4 * wander(combed / 6, 2);
}

function sample({ left, right, top, bottom, width, height, texels }: Painting, [x, y]: Vector): Colour {
  const column = Math.floor(((x - left) / (right - left)) * width);
  const row = Math.floor(((top - y) / (top - bottom)) * height);
  return colourOf(texels[row * width + column]);
}
