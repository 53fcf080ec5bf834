// Head yaw against the labels of Pointing'04, at every tilt.
import { Observer } from '../../vision/observer.ts';
import { mean } from '../../vision/statistics.ts';
import { pointingImages, readFrame } from './support/real-frames.ts';

const observer = await Observer.create({ stills: true });
const results = [];
for (const image of pointingImages()) {
  results.push({ ...image, yaw: (await observer.observe(await readFrame(image.path))).face?.head.yaw });
}

function summary(isIncluded) {
  const all = results.filter(({ pan }) => isIncluded(Math.abs(pan)));
  const found = all.filter(({ yaw }) => yaw !== undefined);
  return {
    found: `${found.length}/${all.length}`,
    'mean error, °': +mean(found.map(({ yaw, pan }) => Math.abs(yaw - pan))).toFixed(1),
  };
}

console.table({
  ...Object.fromEntries([0, 15, 30, 45, 60, 75, 90].map((angle) => [`±${angle}°`, summary((pan) => pan === angle)])),
  'up to ±60°': summary((pan) => pan <= 60),
});
console.log('Development figures: one constant, for how the mesh flattens a turned face, was set on these images.');
