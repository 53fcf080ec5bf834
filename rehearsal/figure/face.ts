import { Dice } from '../chance.ts';
import { lookUp } from '../curves.ts';
import type { Look } from '../looks.ts';
import { card, type Mesh } from '../render/mesh.ts';
import { type Brush, blend, type Painting, paint, tint, WHITE } from '../render/paint.ts';

/** The skin and its features from straight ahead, all but the eyes. */
export function paintFace(look: Look): Painting {
  const { skin } = look;
  const shadow = tint(skin, 0.52, 0.42, 0.4);
  const shine = blend(tint(skin, 1.15), WHITE, 0.14);
  return paint({ left: -11, right: 11, bottom: -11, top: 17 }, 16, (brush) => {
    brush.box(-11, -11, 22, 28, skin);
    brush.glow(0, 6.6, 5, 2.4, shine, 0.6);
    brush.glow(0, 0.6, 0.6, 2.8, shine, 0.7);
    brush.glow(0, -7.5, 1.9, 1.1, shine, 0.4);
    brush.glow(0, -6, 2.1, 0.7, shadow, 0.45);
    brush.glow(0, -2.15, 1.9, 0.6, shadow, 0.6);
    brush.mirrored(() => {
      brush.glow(4.3, -1.4, 2.6, 2.4, tint(skin, 1, 0.76, 0.76), 0.35);
      brush.glow(4, 0.3, 2, 1.1, shine, 0.45);
      brush.glow(3, 3, 2.7, 1.7, shadow, 0.42);
      brush.glow(1.5, 2.9, 0.9, 1.5, shadow, 0.3);
      brush.smudge([1.9, 1.9, 3.1, 1.2, 4.6, 1.8], 0.5, shadow, 0.2);
      brush.smudge([1, 1.8, 1.1, 0.4, 1.5, -0.6], 0.9, shadow, 0.2);
      brush.smudge([1.4, -0.6, 2, -1.3, 1.6, -1.9], 0.35, shadow, 0.6);
      brush.smudge([1.9, -1.4, 2.9, -2.6, 3.2, -4.2], 0.7, shadow, 0.22);
      brush.glow(0.85, -1.8, 0.62, 0.3, tint(shadow, 0.35), 1);
      brush.smudge([0.15, -2.5, 0.2, -3.2], 0.4, shadow, 0.12);
    });
    if (look.beard) paintBeard(brush, look);
    paintMouth(brush, look);
    paintBrows(brush, look);
  });
}

function paintMouth(brush: Brush, { skin }: Look): void {
  const lip = tint(skin, 0.86, 0.6, 0.66);
  const corners = [2.5, -4.3, 2.5, -4.3];
  brush.shape([-2.5, -4.3, -2.5, -4.3, -1.4, -5.35, 0, -5.5, 1.4, -5.35, ...corners], lip);
  brush.shape([-2.5, -4.3, -2.5, -4.3, -0.7, -3.2, 0, -3.6, 0.7, -3.2, ...corners], tint(lip, 0.86));
  brush.glow(0, -4.8, 1.3, 0.3, blend(lip, WHITE, 0.4), 0.5);
  brush.smudge([-2.5, -4.28, -1, -4.15, 0, -4.35, 1, -4.15, 2.5, -4.28], 0.3, tint(lip, 0.25), 1.5);
}

function paintBrows(brush: Brush, { hair }: Look): void {
  const colour = tint(hair, 0.75);
  const arch = [
    [1.2, 4.3],
    [2.6, 4.7],
    [4.2, 4.85],
    [5.6, 4.25],
  ];
  const dice = new Dice(1);
  brush.mirrored(() => {
    brush.smudge(arch.flat(), 0.85, colour, 0.9);
    for (let strand = 0; strand < 90; strand++) {
      const x = dice.between(1.1, 5.2);
      const y = lookUp(arch, x) + dice.between(-0.35, 0.2);
      brush.line([x, y, x + 0.35, y + 0.3 - x * 0.07], 0.06, colour, 0.5);
    }
  });
}

function paintBeard(brush: Brush, { hair }: Look): void {
  brush.mirrored(() => {
    brush.smudge([7.6, 0.5, 6.4, -4.5, 3.6, -8, 0.6, -8.6], 4.4, hair, 1);
    brush.smudge([0.4, -2.9, 2, -2.9, 2.9, -4.4], 1.1, hair, 1.1);
  });
}

export function ears({ skin }: Look): Mesh[] {
  const ear = paint({ left: -0.3, right: 3.5, bottom: -3, top: 4 }, 12, (brush) => {
    brush.shape([-0.2, 2, 1.4, 3.9, 3.4, 3, 3.1, 0, 1.4, -2.8, -0.2, -2.4], tint(skin, 0.84, 0.76, 0.74));
    brush.smudge([0.9, 2.2, 1.8, 3, 2.7, 2, 2.2, -0.4], 0.6, tint(skin, 0.45, 0.34, 0.32), 0.7);
    brush.glow(1, 0.2, 1, 1.4, tint(skin, 0.35, 0.25, 0.24), 0.9);
  });
  return [-1, 1].map((side) => card(ear, (back, y) => [side * (7.35 + back * 0.62 + y * 0.1), y, -3 - back * 0.9]));
}

export function glasses(): Mesh[] {
  const frame = [44, 36, 36] as const;
  const front = paint({ left: -7, right: 7, bottom: 0, top: 5 }, 14, (brush) => {
    brush.mirrored(() => {
      const rim = [3.4, 4.2, 6.2, 4.2, 6.1, 2.2, 5.7, 0.6, 1.3, 0.6, 0.9, 2.6, 0.9, 4.2, 3.4, 4.2];
      brush.shape(rim, WHITE, 0.05);
      brush.line(rim, 0.24, frame);
      brush.line([0, 3.4, 0.5, 3.4, 0.9, 3.1], 0.26, frame);
      brush.line([6.1, 3.4, 7, 3.4], 0.36, frame);
    });
  });
  const arm = paint({ left: 0, right: 9, bottom: 3, top: 3.8 }, 14, (brush) => brush.box(0, 3.22, 9, 0.36, frame));
  return [
    ...[-1, 1].map((side) => card(arm, (back, y) => [side * (7 + back * 0.11), y, 4.9 - back], 3)),
    card(front, (x, y) => [x, y, 5.9 - (x / 7) ** 2], 8),
  ];
}
