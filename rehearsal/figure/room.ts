import type { Look } from '../looks.ts';
import { BLACK, paint, type Texture, tint, WHITE } from '../render/paint.ts';
import { HEIGHT, WIDTH } from '../render/space.ts';

/** The back of an exam room, filling the picture. Its units are pixels, from the bottom left. */
export function paintRoom({ wall }: Look): Texture {
  return paint({ left: 0, right: WIDTH, bottom: 0, top: HEIGHT }, 1, (brush) => {
    brush.box(0, 0, WIDTH, HEIGHT, wall);
    brush.glow(200, 460, 520, 380, WHITE, 0.35);
    brush.box(0, 0, WIDTH, 130, tint(wall, 0.8, 0.83, 0.87));
    brush.box(0, 128, WIDTH, 7, tint(wall, 1.1));

    brush.box(22, 236, 150, 196, tint(wall, 1.16));
    brush.box(30, 244, 134, 180, [196, 216, 234]);
    for (let y = 250; y < 424; y += 11) brush.box(30, y, 134, 5, WHITE, 0, 0.55);
    brush.box(16, 230, 162, 7, tint(wall, 0.86));

    brush.box(474, 262, 190, 132, [150, 152, 156]);
    brush.box(479, 267, 190, 122, [228, 231, 232]);
    brush.box(500, 258, 150, 5, [122, 124, 128]);

    brush.box(0, 0, WIDTH, 40, [112, 116, 124]);
    brush.glow(WIDTH, 0, 300, 260, BLACK, 0.16);
  });
}
