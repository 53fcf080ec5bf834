// Face-found rate and flag rate by self-reported group, on hard copies of the London photos.
import { readdirSync, readFileSync } from 'node:fs';
import { loadModels, Observer } from '../../vision/observer.ts';
import { dataPath } from '../support/data.ts';
import { FPS, play } from './support/play.ts';
import { jittered, readFrame } from './support/real-frames.ts';
import { countWithInterval } from './support/statistics.ts';

const OPENING_SECONDS = 4;
/** Long enough for any flag but the keyboard's. */
const COPY_SECONDS = 3;
const SMALLEST_GROUP = 4;
const models = await loadModels();

/** Each takes a level and how surely the pixel shows the person, and gives the new level. */
const lightings = {
  jittered: (level) => level,
  darkened: (level) => 0.22 * level,
  backlit: (level, person) => person * (25 + 0.25 * level) + (1 - person) * 255,
};

async function copiesOf(photo) {
  const { width, height, rgb } = photo;
  const mask = await models.segmenter.segment(photo);
  const personAt = (pixel) =>
    mask.values[
      Math.floor((Math.floor(pixel / width) * mask.height) / height) * mask.width +
        Math.floor(((pixel % width) * mask.width) / width)
    ];
  return Object.entries(lightings).map(([lighting, light]) => ({
    lighting,
    picture: { width, height, rgb: rgb.map((level, at) => light(level, personAt(Math.floor(at / 3)))) },
  }));
}

const photoOf = (folder, id) =>
  readFrame(
    dataPath(
      'london',
      folder,
      readdirSync(dataPath('london', folder)).find((name) => name.startsWith(id)),
    ),
  );
const results = [];
const people = readFileSync(dataPath('london', 'people.csv'), 'utf8')
  .trim()
  .split(/\r?\n/)
  .slice(1)
  .map((line) => line.split(','))
  .map(([id, , , group]) => ({ id, group }));
for (const { id, group } of people) {
  const neutral = await photoOf('neutral', id);
  const copies = [...(await copiesOf(neutral)), ...(await copiesOf(await photoOf('smiling', id)))];
  const copyAt = (t) => Math.floor((t - OPENING_SECONDS) / COPY_SECONDS + 1e-6);
  function* frames() {
    for (let frame = 0; frame < FPS * (OPENING_SECONDS + copies.length * COPY_SECONDS); frame++) {
      yield {
        ...jittered(copies[copyAt(frame / FPS)]?.picture ?? neutral, frame),
        kind: 'raw' as const,
        t: frame / FPS,
      };
    }
  }
  const { flags } = await play({ name: id, episodes: [], frames }, models);
  for (const [at, { lighting, picture }] of copies.entries()) {
    const { face } = await (await Observer.create({ models })).observe({ ...jittered(picture, at), kind: 'raw', t: 0 });
    const flag = flags.find(({ start, end }) => copyAt(start + 1) <= at && at <= copyAt(end - 1));
    if (flag || !face) console.error(`${id} (${group}), copy ${at}, ${lighting}: ${flag?.reason ?? 'no face'}`);
    results.push({ group, lighting, found: face !== null, flagged: flag !== undefined });
  }
}

const rowOf = (some) => ({
  'face found': countWithInterval(some.filter(({ found }) => found).length, some.length),
  flagged: countWithInterval(some.filter(({ flagged }) => flagged).length, some.length),
});
const sizeOf = (group) => people.filter((person) => person.group === group).length;
const groups = [...new Set(results.map(({ group }) => group))].sort((a, b) => sizeOf(b) - sizeOf(a));
const ofGroup = (group) => results.filter((result) => result.group === group);
console.table(Object.fromEntries(groups.map((group) => [`${group} (${sizeOf(group)})`, rowOf(ofGroup(group))])));
console.table(
  Object.fromEntries(
    Object.keys(lightings).map((name) => [name, rowOf(results.filter(({ lighting }) => lighting === name))]),
  ),
);
for (const outcome of ['found', 'flagged']) {
  const rates = groups
    .filter((group) => sizeOf(group) >= SMALLEST_GROUP)
    .map((group) => (100 * ofGroup(group).filter((result) => result[outcome]).length) / ofGroup(group).length);
  console.log(
    `Widest gap in "${outcome}" between groups of ${SMALLEST_GROUP} or more: ${(Math.max(...rates) - Math.min(...rates)).toFixed(1)} points.`,
  );
}
console.log(`Each person sits ${OPENING_SECONDS} s as their neutral photo, then ${COPY_SECONDS} s as each copy of it and of their smiling one; nobody cheats.
A face counts as found only from a cold start, with no track to follow.`);
