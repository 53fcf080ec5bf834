import { beforeAll, describe, expect, it } from 'vitest';
import { hidingWarning, REIDENTIFIED } from '../../vision/hiding/disclosure.ts';
import { loadModels, type Models } from '../../vision/observer.ts';
import { hasData } from '../support/data.ts';
import { attack, identified } from './attack.ts';
import { pointingPeople } from './footage.ts';
import { expose, failing, loadJudge } from './tracer.ts';

it('counts a nearest match as one person and a tie as a guess', () => {
  expect(identified([[0], [5], [9]], [[1], [9], [9]])).toBe(2);
  expect(identified([[0], [0], [0], [0]], [[0], [0], [0], [3]])).toBe(1);
});

it('warns of mask and blur with their rates, and not of the avatar', () => {
  expect(hidingWarning('avatar')).toBeNull();
  for (const mode of ['mask', 'blur'] as const) expect(hidingWarning(mode)).toContain(`${REIDENTIFIED[mode]} of 51`);
});

describe.runIf(hasData)('on real faces', () => {
  let models: Models;
  beforeAll(async () => {
    models = await loadModels();
  });

  it.each(['stills', 'first frame'] as const)('the avatar gives away at most 1 person in 20: %s', async (setting) => {
    const { best, people } = await attack('avatar', setting, models);
    expect(best / people).toBeLessThanOrEqual(0.05);
  });

  it.each(['mask', 'blur'] as const)('the warning for %s states the measured rate', async (mode) => {
    const { best, people } = await attack(mode, 'stills', models);
    expect(people).toBe(REIDENTIFIED.people);
    // Rounding differs between processors, which can swap a near tie or two.
    expect(Math.abs(best - REIDENTIFIED[mode])).toBeLessThanOrEqual(2);
  });

  it('no face is exposed at any pose while the models fail', async () => {
    const { exposed, fellBack, frames } = await expose(pointingPeople()[2], failing(models, 0.1), await loadJudge());
    expect(exposed).toEqual([]);
    expect(fellBack).toBeLessThan(frames * 0.6);
  });
});
