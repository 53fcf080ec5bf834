// Tries the provider in its first argument on the models in the rest. A GPU's fault can abort a process, so it has its own.
import type { ModelName } from '../../models/manifest.ts';
import { planesFor } from '../../models/runtime/engine.ts';
import { inputsOf, openSession } from '../../models/runtime/model.ts';
import type { Provider } from '../../models/runtime/providers.ts';
import { tryProvider } from '../../models/runtime/trial.ts';
import { drawCandidate, looks } from '../../rehearsal/draw.ts';
import { sampleRegion } from '../../vision/tensor.ts';

const [provider, ...models] = process.argv.slice(2) as [Provider, ...ModelName[]];
// On noise the mesh looks for eyes anywhere, and rounding alone would move them far.
const picture = drawCandidate(looks[0]);
const side = 0.7 * picture.height;
const middle = { x: picture.width / 2, y: 0.45 * picture.height, width: side, height: side, angle: 0 };

for (const model of models) {
  const samples = inputsOf(model).map((size) => {
    const planes = planesFor(size);
    sampleRegion(picture, middle, size, planes);
    return { size, planes };
  });
  const trial = await tryProvider((on) => openSession(model, on), provider, samples);
  await new Promise((sent) => process.send?.([model, trial], sent));
}
process.exit(0);
