import type { Look } from '../looks.ts';
import type { Pose } from '../pose.ts';
import { card, type Mesh } from '../render/mesh.ts';
import { type Brush, paint, tint } from '../render/paint.ts';
import type { Raster } from '../render/raster.ts';
import { rotation } from '../render/space.ts';

/** The hands, and what they hold. */
export class Props {
  readonly #cards: Record<'hand' | 'phone' | 'book', Mesh>;

  constructor(look: Look) {
    const sheet = { left: -16, right: 16, bottom: -30, top: 14 };
    const painted = (marks: (brush: Brush) => void): Mesh => card(paint(sheet, 12, marks));
    this.#cards = {
      hand: painted((brush) => brush.oval(0, 0, 4, 6, look.skin)),
      phone: painted((brush) => brush.box(-3.6, -7, 7.2, 14, tint(look.hair, 0.5), 1)),
      book: painted((brush) => brush.box(-14, -9, 28, 18, look.wall)),
    };
  }

  draw(raster: Raster, { x, y, distance, side, hands, holding }: Pose): void {
    const thing = holding ?? (hands ? 'hand' : null);
    if (thing) raster.draw([this.#cards[thing]], rotation({}), [x + side * 14, y - 9, 10 - distance]);
  }
}
