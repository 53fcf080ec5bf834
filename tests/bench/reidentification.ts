import { hidingModes } from '../../protocol/rules.ts';
import { ANGLES } from '../../vision/hiding/grain.ts';
import { loadModels } from '../../vision/observer.ts';
import { attack, type Setting } from '../privacy/attack.ts';
import { pointingPeople, videos } from '../privacy/footage.ts';
import { agreement, type Followed, follow } from '../privacy/read-avatar.ts';

const models = await loadModels();

console.log('People identified: smiling London photos against neutral ones hidden the same way. Chance is 1.');
const trials: [Parameters<typeof attack>[0], Setting][] = [
  ['none', 'stills'],
  ...hidingModes.map((mode): [typeof mode, Setting] => [mode, 'stills']),
  ['avatar', 'first frame'],
  ['avatar', 'later frame'],
];
const identified = {};
for (const [mode, setting] of trials) {
  const { people, byPixels, byEmbedding, best } = await attack(mode, setting, models);
  identified[`${mode}, ${setting}`] = {
    people,
    'by pixels': +byPixels.toFixed(1),
    'by embedding': +byEmbedding.toFixed(1),
    best: `${((100 * best) / people).toFixed(1)}%`,
  };
}
console.table(identified);

console.log('Measured angles against those read from the drawn pixels: r (deviation of the measured angle).');
const row = (groups: Followed[][]) => ({
  frames: groups.flat().length,
  ...Object.fromEntries(
    ANGLES.map((angle) => {
      const { r, deviation } = agreement(groups, angle);
      return [angle, `${r.toFixed(2)} (${deviation.toFixed(1)}°)`];
    }),
  ),
});
const poses: Followed[] = [];
for (const person of pointingPeople()) poses.push(...(await follow(person, models)));
const followed = { "Pointing'04, stills": row([poses]) };
const clips: Followed[][] = [];
for (const clip of videos()) {
  const pairs = await follow(clip, models);
  if (pairs.length === 0) continue;
  clips.push(pairs);
  followed[clip.name] = row([pairs]);
}
console.table({ ...followed, 'all videos': row(clips) });
