import { Dice } from '../chance.ts';
import type { Colour, Look } from '../looks.ts';
import type { Pose } from '../pose.ts';
import { card, type Mesh } from '../render/mesh.ts';
import { BLACK, type Brush, paint, type Sheet, tint, WHITE } from '../render/paint.ts';
import type { Raster } from '../render/raster.ts';
import { rotation } from '../render/space.ts';
import { paintLimb, paintOpenHand, paintPalm, palmOf } from './hand.ts';

interface Prop {
  readonly sheet: Sheet;
  /** Centimetres from the candidate's eyes: out to the side, down and toward the camera. */
  readonly reach: readonly [number, number, number];
  readonly roll: number;
  readonly marks: (brush: Brush, look: Look) => void;
}

const PROPS = {
  hand: { sheet: { left: -10, right: 8, bottom: -30, top: 14 }, reach: [18, 8, 4], roll: 4, marks: paintOpenHand },
  phone: { sheet: { left: -8, right: 8, bottom: -30, top: 14 }, reach: [15, 12, 8], roll: -8, marks: paintPhone },
  book: { sheet: { left: -17, right: 17, bottom: -30, top: 12 }, reach: [15, 16, 2], roll: -5, marks: paintBook },
} as const satisfies Record<string, Prop>;

/** The hands, and what they hold. */
export class Props {
  readonly #look: Look;
  readonly #cards = new Map<Prop, Mesh>();

  constructor(look: Look) {
    this.#look = look;
  }

  draw(raster: Raster, pose: Pose): void {
    const first = pose.holding ?? (pose.hands > 0 ? 'hand' : null);
    if (first) this.#hold(raster, PROPS[first], pose, pose.side);
    if (pose.hands > (pose.holding ? 0 : 1)) this.#hold(raster, PROPS.hand, pose, -pose.side);
  }

  #hold(raster: Raster, prop: Prop, { x, y, distance }: Pose, side: number): void {
    const mesh = this.#cards.get(prop) ?? card(paint(prop.sheet, 13, (brush) => prop.marks(brush, this.#look)));
    this.#cards.set(prop, mesh);
    const [out, down, forward] = prop.reach;
    // Seen from behind, a card is the other hand's.
    const turned = rotation({ yaw: side > 0 ? 0 : 180, roll: prop.roll });
    raster.draw([mesh], turned, [x + side * out, y - down, forward - distance]);
  }
}

const ICON_COLOURS: readonly Colour[] = [
  [70, 190, 96],
  [240, 240, 240],
  [52, 132, 236],
  [236, 84, 70],
  [246, 190, 60],
];

function paintPhone(brush: Brush, look: Look): void {
  const palm = palmOf(look);
  const dice = new Dice(4);
  paintPalm(brush, look);
  brush.box(-3.75, -2.5, 7.5, 15, [150, 152, 158], 1.15);
  brush.box(-3.6, -2.35, 7.2, 14.7, [14, 14, 17], 1);
  brush.box(-3.2, -0.7, 6.4, 11.4, [36, 74, 128]);
  brush.glow(0.4, 4, 2.8, 4.6, [120, 170, 210], 0.7);
  for (let icon = 0; icon < 20; icon++) {
    brush.box(-2.8 + (icon % 4) * 1.5, 9 - Math.floor(icon / 4) * 1.8, 1.1, 1.1, dice.pick(ICON_COLOURS), 0.25);
  }
  brush.line([-0.6, 11.5, 0.6, 11.5], 0.16, [90, 90, 96]);
  brush.oval(0, -1.5, 0.55, 0.55, [90, 90, 96]);
  brush.oval(0, -1.5, 0.45, 0.45, [14, 14, 17]);
  paintLimb(brush, [-3.4, -3.4, -5.2, 0, -4.3, 4], 2.2, palm);
  for (const y of [0.2, 2.3, 4.4]) paintLimb(brush, [4.7, y - 0.4, 3.7, y], 1.8, palm);
}

function paintBook(brush: Brush, look: Look): void {
  const paper: Colour = [236, 230, 214];
  const dice = new Dice(5);
  brush.mirrored(() => {
    paintLimb(brush, [12, -9, 13, -26], 6.5, look.shirt);
    brush.box(0, -9.6, 13.8, 18.6, [120, 36, 34], 0.3);
    for (const leaf of [3, 2, 1, 0]) {
      const [edge, low] = [12.6 + leaf * 0.25, -8.4 - leaf * 0.25];
      const top = [0, 8.4, 0, 8.4, 3, 10.2, edge, 9 - leaf * 0.15, edge, 9 - leaf * 0.15];
      brush.shape([...top, edge, low, edge, low, 3, low + 0.8, 0, -9.2, 0, -9.2], tint(paper, leaf % 2 ? 0.72 : 1));
    }
    for (let y = 7; y > -7; y -= 0.62) {
      for (let x = 1.6; x < 10.6; ) {
        const word = dice.between(0.4, 1.3);
        brush.box(x, y + 0.5 * Math.sin(x / 3.4), word, 0.22, BLACK, 0, 0.55);
        x += word + 0.22;
      }
    }
    brush.smudge([0, 7.4, 0, -8], 2.4, BLACK, 0.22);
    brush.line([0, 8.4, 0, -9.2], 0.12, BLACK, 0.5);
    brush.glow(5, 2, 3, 7, WHITE, 0.15);
    paintLimb(brush, [13.4, -9.4, 14, -6], 3.6, look.skin);
    paintLimb(brush, [13.4, -7.4, 11, -4.4], 2, look.skin);
  });
}
