import { createRequire } from 'node:module';
import { GlobalFonts, type SKRSContext2D } from '@napi-rs/canvas';
import type { Point } from '../geometry.ts';

export type Brush = SKRSContext2D;

/** Everyone is drawn in these colours, none of which is a human skin tone. */
export const PALETTE = {
  wall: '#1b2436',
  /** Behind `mask` and `blur`: mid-toned, so that dark and light people both stand out. */
  backdrop: '#55698f',
  chair: '#2a364e',
  chairSeam: '#34425e',
  desk: '#111826',
  deskEdge: '#3a4866',
  skinLight: '#dbe6fb',
  skin: '#bccdf0',
  skinShade: '#93a8d9',
  nose: '#7f96d2',
  hair: '#5558c4',
  hairLight: '#7377e0',
  brow: '#41439e',
  mouth: '#8a5cb4',
  eyeWhite: '#ffffff',
  iris: '#0c1020',
  shirt: '#1fa39a',
  shirtShade: '#15807c',
  ink: '#f1f5fd',
  muted: '#8493b3',
  calm: '#4fe0b5',
  notice: '#ffb53d',
  noticeShade: '#c9862a',
} as const;

const FONT_FAMILY = 'Invigil Inter';
GlobalFonts.registerFromPath(
  createRequire(import.meta.url).resolve('@fontsource/inter/files/inter-latin-600-normal.woff2'),
  FONT_FAMILY,
);

export const FULL_TURN = 2 * Math.PI;

export function disc(brush: Brush, { x, y }: Point, radius: number, colour: Brush['fillStyle']): void {
  brush.fillStyle = colour;
  brush.beginPath();
  brush.arc(x, y, radius, 0, FULL_TURN);
  brush.fill();
}

/** A rounded box by its centre. */
export function slab(brush: Brush, at: Point, width: number, height: number, radius: number, colour: string): void {
  brush.fillStyle = colour;
  brush.beginPath();
  brush.roundRect(at.x - width / 2, at.y - height / 2, width, height, radius);
  brush.fill();
}

export function line(brush: Brush, points: readonly Point[], width: number, colour: string): void {
  brush.beginPath();
  for (const { x, y } of points) brush.lineTo(x, y);
  stroke(brush, width, colour);
}

export function stroke(brush: Brush, width: number, colour: string): void {
  brush.strokeStyle = colour;
  brush.lineWidth = width;
  brush.lineCap = 'round';
  brush.lineJoin = 'round';
  brush.stroke();
}

export function write(brush: Brush, words: string, { x, y }: Point, size: number, colour: string): void {
  useFont(brush, size);
  brush.fillStyle = colour;
  brush.textAlign = 'center';
  brush.fillText(words, x, y + size * 0.36);
}

export function widthOf(brush: Brush, words: string, size: number): number {
  useFont(brush, size);
  return brush.measureText(words).width;
}

function useFont(brush: Brush, size: number): void {
  brush.font = `${size}px "${FONT_FAMILY}"`;
}

/** Runs `draw` with the origin moved to `at`, and undoes whatever it did to the brush. */
export function drawAt(brush: Brush, at: Point, draw: () => void): void {
  brush.save();
  brush.translate(at.x, at.y);
  draw();
  brush.restore();
}

export const ORIGIN: Point = { x: 0, y: 0 };
