// The paper's Table 2: per-frame accuracy, recall and precision of dHash, gaze and both, under each way of hiding.
import { hidingModes } from '../../protocol/rules.ts';
import { loadModels } from '../../vision/observer.ts';
import { headSittings, readingSittings, videosWithEpisodes } from './support/assembled.ts';
import { play } from './support/play.ts';

const seed = Number(process.argv[2] ?? 100);
const models = await loadModels();
const sittings = [
  ...headSittings({ seed, seconds: 80, gaps: [2, 4], episodes: [3, 5] }),
  ...readingSittings({ seed, seconds: 5 }),
  ...videosWithEpisodes(),
];

const percent = (part, whole) => +((100 * part.length) / whole.length).toFixed(1);
const rows = {};
let frames = [];
for (const hiding of hidingModes) {
  console.error(`Playing ${sittings.length} sittings hidden by ${hiding}`);
  frames = [];
  for (const sitting of sittings) frames.push(...(await play(sitting, models, { hiding })).frames);
  for (const detector of ['dhash', 'gaze', 'combined']) {
    const marked = frames.filter(({ anomaly }) => anomaly[detector]);
    const caught = marked.filter(({ anomalous }) => anomalous);
    rows[`${hiding}, ${detector}`] = {
      accuracy: percent(
        frames.filter(({ anomaly, anomalous }) => anomaly[detector] === anomalous),
        frames,
      ),
      recall: percent(
        caught,
        frames.filter(({ anomalous }) => anomalous),
      ),
      precision: percent(caught, marked),
    };
  }
}
console.table(rows);
console.log(`${frames.length} frames at 10 a second, ${frames.filter(({ anomalous }) => anomalous).length} of them anomalous, assembled from:
- Pointing'04: 80 s a person, uncalibrated, opening on the frontal image. Poses labelled within 15° of frontal, from both
  visits, are normal; poses labelled 30° or more in pan or tilt are anomalous, and held for 3 to 5 s.
- Click-the-dot: 5 s a run, all normal, calibrated on the person's run before.
- The videos glance-left (eyes only) and no-face, model-labelled.
Images are drawn at random, and moved by up to a pixel and noised on every frame. Every frame counts, changes of pose too.
Development figures: the thresholds were set on these images.`);
