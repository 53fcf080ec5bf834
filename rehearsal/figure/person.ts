import { Dice } from '../chance.ts';
import type { Look } from '../looks.ts';
import type { Place, Pose } from '../pose.ts';
import { card, type Mesh } from '../render/mesh.ts';
import { BLACK, type Brush, paint, tint, WHITE } from '../render/paint.ts';
import type { Raster } from '../render/raster.ts';
import { minus, rotation, type Vector } from '../render/space.ts';
import { Head } from './head.ts';
import { BETWEEN_EYES, PIVOT } from './skull.ts';

/** A head on a body. They are drawn apart, because the body moves far less often. */
export class Person {
  readonly #head: Head;
  readonly #body: Mesh;

  constructor(look: Look) {
    this.#head = new Head(look);
    this.#body = card(paint({ left: -27, right: 27, bottom: -120, top: 12 }, 8, (brush) => paintBody(brush, look)));
  }

  drawBody(raster: Raster, place: Place): void {
    raster.draw([this.#body], rotation({}), pivotOf(place));
  }

  drawHead(raster: Raster, pose: Pose): void {
    this.#head.draw(raster, pivotOf(pose), pose);
  }
}

function pivotOf({ x, y, distance }: Place): Vector {
  return minus([x, y, -distance], minus(BETWEEN_EYES, PIVOT));
}

/** The origin is the top of the neck. */
function paintBody(brush: Brush, look: Look): void {
  const { skin, shirt } = look;
  const neckShadow = tint(skin, 0.4, 0.33, 0.31);
  if (look.hairstyle === 'long') paintLongHair(brush, look);
  brush.shape(
    [-5.4, 3, 5.4, 3, 5, -8, 7, -11, 11, -13, 0, -22, -11, -13, -7, -11, -5, -8],
    tint(skin, 0.84, 0.81, 0.8),
  );
  brush.within(() => {
    brush.glow(0, -5, 8, 6.5, neckShadow, 0.8);
    brush.mirrored(() => brush.smudge([5.4, 0, 5, -8, 6.5, -12], 3, neckShadow, 0.4));
  });
  brush.mirrored(() => {
    const collar = [-0.2, -14.5, -0.2, -14.5, 4.4, -14, 5.6, -8, 5.6, -8];
    const arm = [12, -11, 21, -13, 24, -24, 26, -50, 22, -72, 18, -72];
    brush.shape([...collar, ...arm, 16, -120, 16, -120, -0.2, -120, -0.2, -120], shirt);
  });
  const dice = new Dice(2);
  brush.within(() =>
    brush.mirrored(() => {
      brush.glow(10, -20, 10, 6, WHITE, 0.13);
      brush.smudge([22, -17, 24.5, -28, 26, -50, 22, -72], 8, BLACK, 0.35);
      brush.smudge([17.5, -24, 16.5, -32, 18, -72], 2.4, BLACK, 0.45);
      brush.line([0, -14.9, 4.9, -14.4, 6, -8.5], 1.1, tint(shirt, 0.72));
      brush.line([18.4, -13, 17, -19, 17.4, -25], 0.2, BLACK, 0.25);
      for (let fold = 0; fold < 9; fold++) {
        const [x, y] = [dice.between(8, 17), dice.between(-45, -17)];
        brush.smudge([x, y, x - 1.5, y - 4, x - dice.between(2, 6), y - 9], 2.6, fold % 3 ? BLACK : WHITE, 0.07);
      }
    }),
  );
}

function paintLongHair(brush: Brush, { hair }: Look): void {
  const dice = new Dice(3);
  brush.shape([-7, 11, 7, 11, 9.4, 4, 10.4, -8, 10, -16, -10, -16, -10.4, -8, -9.4, 4], tint(hair, 0.62));
  brush.within(() => {
    for (let strand = 0; strand < 140; strand++) {
      const x = dice.between(-9, 9);
      brush.line([x * 0.9, 11, x * 1.1, -2, x * 1.15, -16], 0.16, tint(hair, dice.between(0.35, 1.05)), 0.6);
    }
  });
}
