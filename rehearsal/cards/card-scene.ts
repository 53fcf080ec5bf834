import { type Canvas, createCanvas, type SKRSContext2D } from '@napi-rs/canvas';
import sharp from 'sharp';
import type { Picture } from '../../vision/frame.ts';
import { clamp, DEGREES_PER_RADIAN, type Point } from '../../vision/geometry.ts';
import { chance, Dice } from '../chance.ts';
import { drawCandidate } from '../draw.ts';
import { CARD, type CardHolder, canvasOf, drawCardFace, type LayoutName } from './card-face.ts';

export interface CardScene {
  readonly seed: number;
  readonly width: number;
  readonly height: number;
  readonly layout: LayoutName;
  /** An installed family. */
  readonly font?: string;
  /** What is behind the card; by default its holder in their room. */
  readonly background?: Picture;
  /** The card's width and centre, as shares of the frame. */
  readonly share: number;
  readonly centre: Point;
  /** Degrees. */
  readonly roll: number;
  readonly yaw: number;
  readonly pitch: number;
  /** How far a patch of the card is washed to white, 0 to 1. */
  readonly glare: number;
  readonly fingers: boolean;
  /** Standard deviations: in pixels (0.3 or more), and in grey levels. */
  readonly blur: number;
  readonly noise: number;
}

const STEADY: CardScene = {
  seed: 0,
  width: 640,
  height: 480,
  layout: 'plain',
  share: 0.55,
  centre: { x: 0.5, y: 0.62 },
  roll: 3,
  yaw: 5,
  pitch: 0,
  glare: 0.1,
  fingers: true,
  blur: 0.5,
  noise: 2,
};
/** The card is held this many of its widths from the lens. */
const CARD_DISTANCE = 3.5;

/** A camera's picture of a drawn candidate holding up a specimen card with their portrait on it. */
export async function drawCardScene(holder: CardHolder, choices: Partial<CardScene> = {}): Promise<Picture> {
  const scene = { ...STEADY, ...choices };
  const { width, height } = scene;
  const dice = new Dice(scene.seed, 41);
  const face = await drawCardFace(holder, scene.layout, dice, scene.font);
  addGlare(face.getContext('2d'), scene.glare, dice);

  const pen = createCanvas(width, height).getContext('2d');
  pen.drawImage(canvasOf(scene.background ?? drawCandidate(holder.look, {}, scene.seed)), 0, 0, width, height);
  pen.translate(scene.centre.x * width, scene.centre.y * height);
  pen.rotate(scene.roll / DEGREES_PER_RADIAN);
  const cardPixels = scene.share * width;
  const tilted = inPerspective(face, scene);
  // Only this quality averages when it shrinks, as a sensor does.
  pen.imageSmoothingQuality = 'medium';
  pen.scale(cardPixels / CARD.width, cardPixels / CARD.width);
  pen.drawImage(tilted, -tilted.width / 2, -tilted.height / 2);
  if (scene.fingers) addFingers(pen, holder, dice);

  const { data } = await sharp(pen.getImageData(0, 0, width, height).data, { raw: { width, height, channels: 4 } })
    .blur({ sigma: scene.blur, precision: 'float', minAmplitude: 0.01 })
    .toBuffer({ resolveWithObject: true });
  const exposure = dice.between(0.7, 1);
  const rgb = new Uint8Array(3 * width * height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const draw = chance(scene.seed, pixel);
    const grain = (draw - ((draw * 65_536) % 1)) * Math.sqrt(6) * scene.noise;
    for (let at = 3 * pixel; at < 3 * pixel + 3; at++) rgb[at] = clamp(data[at + pixel] * exposure + grain, 0, 255);
  }
  return { width, height, rgb };
}

/** The card turned about its upright and level axes, on a clear ground with room to spare. */
function inPerspective(face: Canvas, { yaw, pitch }: CardScene): Canvas {
  const source = new Uint32Array(face.getContext('2d').getImageData(0, 0, CARD.width, CARD.height).data.buffer);
  const canvas = createCanvas(Math.round(1.2 * CARD.width), Math.round(1.2 * CARD.height));
  const image = canvas.getContext('2d').createImageData(canvas.width, canvas.height);
  const target = new Uint32Array(image.data.buffer);
  const [turn, nod] = [yaw / DEGREES_PER_RADIAN, pitch / DEGREES_PER_RADIAN];
  const [cosTurn, tanTurn, cosNod, tanNod] = [Math.cos(turn), Math.tan(turn), Math.cos(nod), Math.tan(nod)];
  for (let row = 0, at = 0; row < image.height; row++) {
    for (let column = 0, width = image.width; column < width; column++, at++) {
      const [x, y] = [column - width / 2, row - Math.round(0.6 * CARD.height)];
      const depth = 1 / (1 - (x * tanTurn + y * tanNod) / (CARD_DISTANCE * CARD.width));
      const across = Math.floor((x * depth) / cosTurn + CARD.width / 2);
      const down = Math.floor((y * depth) / cosNod + CARD.height / 2);
      if (across >= 0 && down >= 0 && across < CARD.width && down < CARD.height) {
        target[at] = source[down * CARD.width + across];
      }
    }
  }
  canvas.getContext('2d').putImageData(image, 0, 0);
  return canvas;
}

function addGlare(pen: SKRSContext2D, strength: number, dice: Dice): void {
  const [x, y] = [dice.between(0, CARD.width), dice.between(0, CARD.height)];
  const patch = pen.createRadialGradient(x, y, 20, x, y, dice.between(150, 350));
  patch.addColorStop(0, `rgba(255, 255, 255, ${strength})`);
  patch.addColorStop(1, 'rgba(255, 255, 255, 0)');
  pen.fillStyle = patch;
  pen.fillRect(0, 0, CARD.width, CARD.height);
}

/** A thumb over one side and fingertips over the top, clear of the number. The origin is the card's centre. */
function addFingers(pen: SKRSContext2D, { look }: CardHolder, dice: Dice): void {
  pen.fillStyle = `rgb(${look.skin.join()})`;
  const tip = (x: number, y: number, across: number, down: number): void => {
    pen.beginPath();
    pen.ellipse(x, y, across, down, dice.between(-0.2, 0.2), 0, 2 * Math.PI);
    pen.fill();
  };
  tip(CARD.width / 2 + 70, dice.between(-150, 220), 140, 62);
  const left = dice.between(-380, 150);
  for (const finger of [0, 1, 2]) tip(left + 105 * finger, -CARD.height / 2 - 75, 50, 115);
}
