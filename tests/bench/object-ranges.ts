// Measures the range of each of NanoDet's layers on the development half, and prints them for nanodet-ranges.ts.
import { readSource } from '../../models/convert/build.ts';
import { encodeOnnx } from '../../models/convert/graph.ts';
import { imageInput } from '../../models/convert/layers.ts';
import { nanodetGrids } from '../../models/convert/nanodet.ts';
import { rangedLayers } from '../../models/convert/quantise.ts';
import { MODELS } from '../../models/manifest.ts';
import { planesFor } from '../../models/runtime/engine.ts';
import { loadRuntime } from '../../models/runtime/model.ts';
import { quantile } from '../../vision/statistics.ts';
import { letterbox, sampleRegion } from '../../vision/tensor.ts';
import { phoneFree, photographs } from './support/phone-pictures.ts';

const EVERY_NTH_PICTURE = 12;
/** The pictures whose extremes fit. The rest lose their few most extreme values, which buys finer steps for all. */
const FITTING_SHARE = 0.75;

const { objects } = MODELS;
const { input } = objects;
const image = imageInput(input);
const files = await Promise.all(objects.files.map((file) => readSource(objects, file)));
const layers = rangedLayers(nanodetGrids(files, image));
const { InferenceSession, Tensor } = await loadRuntime();
const session = await InferenceSession.create(encodeOnnx(image, { ...layers }, false), { intraOpNumThreads: 1 });

async function* pictures() {
  for await (const { picture } of photographs(true)) yield picture;
  for (const set of Object.values(phoneFree(true))) yield* set;
}

const extremes = layers.map(() => ({ lows: [], highs: [] }));
let count = 0;
for await (const picture of pictures()) {
  if (count++ % EVERY_NTH_PICTURE) continue;
  const planes = planesFor(input);
  sampleRegion(picture, letterbox(picture, input), input, planes);
  const outputs = await session.run({ image: new Tensor(planes, image.shape) });
  for (const [layer, { lows, highs }] of extremes.entries()) {
    let [low, high] = [0, 0];
    for (const value of outputs[layer].data) {
      if (value < low) low = value;
      if (value > high) high = value;
    }
    lows.push(low);
    highs.push(high);
  }
}
const ranges = extremes.map(({ lows, highs }) => [quantile(lows, 1 - FITTING_SHARE), quantile(highs, FITTING_SHARE)]);
console.log(JSON.stringify(ranges.map((range) => range.map((end) => +end.toPrecision(2)))));
