import { loadModels } from '../../vision/observer.ts';
import { pointingPeople, videos } from '../privacy/footage.ts';
import { expose, failing, loadJudge } from '../privacy/tracer.ts';

const FAILING_SHARE = 0.2;

const models = await loadModels();
const judge = await loadJudge();
const conditions = {
  'Working models': models,
  [`Each model failing on ${100 * FAILING_SHARE}% of its calls`]: failing(models, FAILING_SHARE),
};

for (const [condition, used] of Object.entries(conditions)) {
  const table = {};
  for (const footage of [...pointingPeople(), ...videos()]) {
    const { frames, fellBack, unjudged, exposed } = await expose(footage, used, judge);
    table[footage.name] = {
      frames,
      'drawn as avatar': `${fellBack} (${((100 * fellBack) / frames).toFixed(1)}%)`,
      'judged by area only': unjudged,
      exposed: exposed.length,
    };
    for (const line of exposed) console.log(`Exposed: ${line}`);
    if (exposed.length > 0) process.exitCode = 1;
  }
  console.log(`${condition}; every frame hidden as mask and as blur.`);
  console.table(table);
}
