import { Dice } from '../chance.ts';
import type { Colour, Look } from '../looks.ts';
import { type Pose, restingPose } from '../pose.ts';
import { card, type Mesh } from '../render/mesh.ts';
import { BLACK, type Brush, paint, type Sheet, tint, WHITE } from '../render/paint.ts';
import type { Raster } from '../render/raster.ts';
import { rotation } from '../render/space.ts';
import { paintLimb, paintOpenHand, paintPalm, palmOf } from './hand.ts';

interface Prop {
  readonly sheet: Sheet;
  /** Centimetres from an upright candidate's eyes: out to the side, down and toward the camera. */
  readonly reach: readonly [number, number, number];
  readonly roll: number;
  readonly marks: (brush: Brush, look: Look) => void;
}

const PROPS = {
  hand: { sheet: { left: -10, right: 8, bottom: -30, top: 14 }, reach: [18, 8, 4], roll: 4, marks: paintOpenHand },
  phone: { sheet: { left: -8, right: 8, bottom: -30, top: 14 }, reach: [14, 12, 2], roll: 5, marks: paintPhone },
  book: { sheet: { left: -15, right: 15, bottom: -30, top: 11 }, reach: [18, 16, -7], roll: -15, marks: paintBook },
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

  #hold(raster: Raster, prop: Prop, { x }: Pose, side: number): void {
    const mesh = this.#cards.get(prop) ?? card(paint(prop.sheet, 13, (brush) => prop.marks(brush, this.#look)));
    this.#cards.set(prop, mesh);
    // Elbows rest on the desk, so a held thing stays in view when the candidate slouches.
    const { y, distance } = restingPose;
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
  brush.box(-3.75, -2.5, 7.5, 13.5, [150, 152, 158], 1.15);
  brush.box(-3.6, -2.35, 7.2, 13.2, [14, 14, 17], 1);
  brush.box(-3.2, -0.7, 6.4, 9.9, [200, 210, 220]);
  brush.glow(0.4, 4.2, 2.8, 4.2, WHITE, 0.25);
  for (let icon = 0; icon < 20; icon++) {
    brush.box(-2.8 + (icon % 4) * 1.5, 7.5 - Math.floor(icon / 4) * 1.7, 1.1, 1.1, dice.pick(ICON_COLOURS), 0.25, 0.5);
  }
  brush.line([-0.6, 10, 0.6, 10], 0.16, [90, 90, 96]);
  brush.oval(0, -1.5, 0.55, 0.55, [90, 90, 96]);
  brush.oval(0, -1.5, 0.45, 0.45, [14, 14, 17]);
  paintLimb(brush, [-3.4, -3.4, -5.2, 0, -4.3, 4], 2.2, palm);
  for (const y of [0.2, 2.3, 4.4]) paintLimb(brush, [4.7, y - 0.4, 3.7, y], 1.8, palm);
}

function paintBook(brush: Brush, look: Look): void {
  const paper: Colour = [245, 245, 242];
  const dice = new Dice(5);
  brush.mirrored(() => {
    paintLimb(brush, [9.5, -9.5, 11.5, -26], 6, look.shirt);
    brush.box(0, -12, 13.5, 21.5, [25, 22, 20], 0.3);
    for (let leaf = 6; leaf >= 0; leaf--) {
      const [edge, high, low] = [12.5 + leaf * 0.05, 9.5 - leaf * 0.1, -9.5 - leaf * 0.3];
      const spineFoot = -10.1 - leaf * 0.15;
      const top = [0, 8.9, 0, 8.9, 3, 10.7, edge, high, edge, high];
      const bottom = [edge, low, edge, low, 3, low + 1.2, 0, spineFoot, 0, spineFoot];
      brush.shape([...top, ...bottom], tint(paper, leaf % 2 ? 0.92 : 1));
    }
    for (let y = 7.3; y > -7.3; y -= 0.62) {
      const endsParagraph = dice.between(0, 1) < 0.2;
      const end = endsParagraph ? dice.between(1, 6) : 9.7;
      for (let x = 2.2; x < end; ) {
        const word = dice.between(0.4, 1.1);
        brush.box(x, y + 0.48 * Math.sin(x / 3.5), word, 0.25, BLACK, 0, 0.35);
        x += word + 0.18;
      }
    }
    brush.within(() => brush.glow(0, 0, 1, 15, BLACK, 0.1));
    brush.line([0, 8.9, 0, -10.1], 0.12, BLACK, 0.5);
  });
}
