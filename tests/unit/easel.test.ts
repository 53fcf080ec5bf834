import { expect, test } from 'vitest';
import type { Brush } from '../../vision/hiding/brush.ts';
import { Easel } from '../../vision/hiding/easel.ts';

const filled = (colour: string) => (brush: Brush) => {
  brush.fillStyle = colour;
  brush.fillRect(0, 0, 320, 240);
  brush.scale(2, 2);
  brush.fillStyle = 'white';
  brush.fillRect(10, 10, 30, 30);
};

test('a drawing compressed late is still its own picture, whatever was drawn since', () => {
  const easel = new Easel();
  const [red, blue] = [easel.paint(filled('red')), easel.paint(filled('blue'))];
  expect(() =>
    easel.paint((brush) => {
      filled('green')(brush);
      throw new Error('half drawn');
    }),
  ).toThrow();
  expect(blue.jpeg).toEqual(new Easel().paint(filled('blue')).jpeg);
  expect(red.jpeg).toEqual(new Easel().paint(filled('red')).jpeg);
  expect(red.jpeg).not.toEqual(blue.jpeg);
  expect(red.jpeg).toBe(red.jpeg);
});
