import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { type Canvas, createCanvas, GlobalFonts, ImageData, loadImage } from '@napi-rs/canvas';
import { prepareZXingModule, writeBarcode } from 'zxing-wasm/writer';
import type { Picture } from '../../vision/frame.ts';
import type { Dice } from '../chance.ts';
import { drawCandidate, type Look } from '../draw.ts';

export interface CardHolder {
  readonly studentId: string;
  /** Empty for a card that shows none. */
  readonly name: string;
  readonly look: Look;
}

type Box = readonly [left: number, top: number, width: number, height: number];
/** `{id}`, `{name}`, `{NAME}`, `{given}`, `{family}`, `{date}` and `{serial}` are filled in. */
type Print = readonly [text: string, left: number, baseline: number, size: number, style?: 'bold' | 'band' | 'label'];

interface Layout {
  readonly paper: string;
  readonly ink: string;
  readonly band: Box;
  readonly portrait: Box;
  readonly print: readonly Print[];
  readonly code?: { readonly format: 'Code128' | 'Code39' | 'QRCode'; readonly box: Box };
  readonly pattern?: boolean;
}

export const CARD = { width: 856, height: 540 } as const;
const CARD_FONT = 'Invigil Card';
const installed = createRequire(import.meta.url).resolve;
GlobalFonts.registerFromPath(installed('@fontsource/inter/files/inter-latin-500-normal.woff2'), CARD_FONT);

// biome-ignore format: one layout to a few lines reads as a table
export const layouts = {
  plain: { paper: '#f7f7f2', ink: '#15151a', band: [0, 0, 856, 105], portrait: [36, 140, 230, 290], print: [
    ['SPECIMEN UNIVERSITY', 36, 70, 44, 'band'], ['{name}', 300, 200, 44, 'bold'], ['Faculty of Science', 300, 255, 30],
    ['Student number', 300, 335, 26, 'label'], ['{id}', 300, 395, 56, 'bold'], ['Valid until {date}', 300, 490, 28]] },
  barcode: { paper: '#e9f1fa', ink: '#10204a', band: [0, 0, 856, 90], portrait: [610, 115, 210, 265],
    code: { format: 'Code128', box: [36, 400, 560, 110] }, print: [
    ['Specimen College', 36, 62, 42, 'band'], ['Name: {name}', 36, 170, 40], ['ID: {id}', 36, 245, 48, 'bold'],
    ['Born {date}', 36, 310, 30], ['Library {serial}', 36, 360, 30]] },
  dark: { paper: '#1d3557', ink: '#ffffff', band: [0, 460, 856, 80], portrait: [40, 60, 240, 300], print: [
    ['STUDENT CARD', 320, 95, 40, 'bold'], ['{NAME}', 320, 200, 40], ['{id}', 320, 300, 60, 'bold'],
    ['Expires {date}', 320, 380, 28], ['Specimen Institute of Technology', 40, 512, 32, 'band']] },
  fields: { paper: '#f3ead6', ink: '#1c1c1c', band: [0, 0, 856, 70], portrait: [30, 110, 220, 280], pattern: true, print: [
    ['Université Spécimen', 30, 50, 36, 'band'], ['Nom', 285, 120, 22, 'label'], ['{family}', 285, 162, 40, 'bold'],
    ['Prénom', 285, 205, 22, 'label'], ['{given}', 285, 247, 40], ['Né(e) le', 285, 290, 22, 'label'],
    ['{date}', 285, 330, 36], ['Matricule', 285, 385, 22, 'label'], ['{id}', 285, 435, 48], ['{serial}', 640, 515, 24]] },
  qr: { paper: '#ffffff', ink: '#000000', band: [0, 0, 856, 100], portrait: [30, 130, 200, 250],
    code: { format: 'QRCode', box: [640, 320, 200, 200] }, print: [
    ['SPECIMEN ACADEMY', 210, 66, 42, 'band'], ['{name}', 260, 180, 42], ['No. {id}', 260, 265, 50, 'bold'],
    ['Issued {date}', 260, 340, 28], ['2026/2027', 30, 480, 40, 'bold']] },
  numberBelow: { paper: '#e4f3e6', ink: '#202020', band: [0, 0, 856, 120], portrait: [600, 145, 220, 275], pattern: true, print: [
    ['School of Specimens', 40, 60, 42, 'band'], ['Undergraduate', 40, 102, 26, 'band'], ['{family},', 40, 205, 46, 'bold'],
    ['{given}', 40, 262, 46], ['DOB {date}', 40, 335, 30], ['Card no. {serial}', 40, 385, 30], ['Student ID {id}', 40, 485, 50]] },
  red: { paper: '#fbfbfb', ink: '#8c1420', band: [0, 0, 270, 540], portrait: [30, 120, 210, 265], print: [
    ['SPECIMEN POLYTECHNIC', 300, 70, 36, 'bold'], ['{id}', 300, 190, 54, 'bold'], ['{NAME}', 300, 275, 38],
    ['BSc Mathematics', 300, 335, 30, 'label'], ['{date}', 300, 480, 32, 'label'], ['STUDENT', 45, 460, 38, 'band']] },
  code39: { paper: '#fff6d8', ink: '#222222', band: [0, 0, 856, 80], portrait: [36, 105, 200, 250],
    code: { format: 'Code39', box: [100, 385, 660, 90] }, print: [
    ['Specimen Open University', 36, 56, 38, 'band'], ['{name}', 270, 170, 46, 'bold'], ['Postgraduate', 270, 230, 32],
    ['Valid to {date}', 270, 300, 30], ['{id}', 300, 522, 44]] },
} satisfies Record<string, Layout>;

export type LayoutName = keyof typeof layouts;

export function canvasOf({ width, height, rgb }: Picture): Canvas {
  const rgba = new Uint8ClampedArray(4 * width * height).fill(255);
  for (let at = 0; at < rgb.length; at++) rgba[at + Math.floor(at / 3)] = rgb[at];
  const canvas = createCanvas(width, height);
  canvas.getContext('2d').putImageData(new ImageData(rgba, width, height), 0, 0);
  return canvas;
}

/** A specimen card, flat and with rounded corners. */
export async function drawCardFace(
  holder: CardHolder,
  name: LayoutName,
  dice: Dice,
  font = CARD_FONT,
): Promise<Canvas> {
  const layout: Layout = layouts[name];
  const canvas = createCanvas(CARD.width, CARD.height);
  const pen = canvas.getContext('2d');
  pen.roundRect(0, 0, CARD.width, CARD.height, 30);
  pen.clip();
  pen.fillStyle = layout.paper;
  pen.fillRect(0, 0, CARD.width, CARD.height);
  pen.strokeStyle = 'rgba(60, 110, 160, 0.25)';
  for (let y = 0; layout.pattern && y < CARD.height; y += 14) {
    pen.beginPath();
    for (let x = 0; x <= CARD.width; x += 8) pen.lineTo(x, y + 22 * Math.sin(x / 50 + y / 70));
    pen.stroke();
  }
  pen.fillStyle = dice.pick(['#1f4e96', '#8a1c2b', '#1d6b45', '#4b2d7f']);
  pen.fillRect(...layout.band);
  pen.drawImage(canvasOf(drawCandidate(holder.look)), 170, 50, 300, 378, ...layout.portrait);

  const fields = fieldsOf(holder, dice);
  for (const [template, left, baseline, size, style] of layout.print) {
    const room = (layout.portrait[0] > left && baseline < 420 ? layout.portrait[0] : CARD.width) - left - 20;
    pen.font = `${style === 'bold' || style === 'band' ? 'bold' : ''} ${size}px "${font}"`;
    pen.fillStyle = style === 'band' ? '#ffffff' : style === 'label' ? '#555566' : layout.ink;
    const text = template.replace(/\{(\w+)\}/g, (_, field) => fields[field]);
    if (text) pen.fillText(text, left, baseline, room);
  }
  if (layout.code) {
    const wasmBinary = new Uint8Array(await readFile(installed('zxing-wasm/writer/zxing_writer.wasm'))).buffer;
    prepareZXingModule({ overrides: { wasmBinary }, equalityFn: (cached) => 'wasmBinary' in cached });
    const { image, error } = await writeBarcode(holder.studentId, { format: layout.code.format, scale: 8 });
    if (!image) throw new Error(error);
    pen.drawImage(await loadImage(await image.arrayBuffer()), ...layout.code.box);
  }
  return canvas;
}

function fieldsOf({ studentId, name }: CardHolder, dice: Dice): Record<string, string> {
  const [given, ...family] = name.split(' ');
  const number = (from: number, to: number): string => `${Math.floor(dice.between(from, to))}`.padStart(2, '0');
  const date = [number(1, 29), number(1, 13), number(1998, 2030)].join(dice.pick(['/', '.', '-']));
  const serial = number(1e7, 1e8);
  return { id: studentId, name, NAME: name.toUpperCase(), given, family: family.join(' '), date, serial };
}
