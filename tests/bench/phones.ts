/**
 * Phone recall, and false phones and books, frame by frame. `--development` runs the half that the thresholds and the
 * input size were chosen on; without it, the other half.
 */
import { MINIMUM_SCORES, ObjectDetector } from '../../vision/scene/objects.ts';
import { intersectionOverUnion } from '../../vision/scored-boxes.ts';
import { atSeatSize, type Example, phoneFree, photographs, SEAT_PHONE_PIXELS } from './support/phone-pictures.ts';
import { countWithInterval } from './support/statistics.ts';

/** Loose, because a flag needs the phone found, not outlined. */
const FOUND_OVERLAP = 0.3;

const development = process.argv.includes('--development');
const detector = await ObjectDetector.load();

async function findsPhone({ picture, phones }: Example): Promise<boolean> {
  const { objects } = await detector.detect(picture);
  return objects.some(
    (seen) => seen.label === 'phone' && phones.some((phone) => intersectionOverUnion(seen, phone) >= FOUND_OVERLAP),
  );
}

function report(what: string, outcomes: readonly boolean[]): void {
  console.log(`${what.padEnd(44)} ${countWithInterval(outcomes.filter(Boolean).length, outcomes.length)}`);
}

console.log(
  `${development ? 'Development' : 'Held-out'} half, 95% Wilson intervals; scores of at least ${MINIMUM_SCORES.phone} (phone) and ${MINIMUM_SCORES.book} (book)`,
);
const asPhotographed: boolean[] = [];
const atSeat: boolean[] = [];
for await (const example of photographs(development)) {
  asPhotographed.push(await findsPhone(example));
  atSeat.push(await findsPhone(await atSeatSize(example)));
}
report('Phone found, as photographed', asPhotographed);
report(`Phone found, at most ${SEAT_PHONE_PIXELS} px long in 640×480`, atSeat);

for (const [set, pictures] of Object.entries(phoneFree(development))) {
  const labels: string[][] = [];
  for await (const picture of pictures) labels.push((await detector.detect(picture)).objects.map(({ label }) => label));
  for (const label of ['phone', 'book'])
    report(
      `False ${label}, ${set}`,
      labels.map((seen) => seen.includes(label)),
    );
}
console.log('Frames of one video or person are alike, so the true intervals are wider than these.');
