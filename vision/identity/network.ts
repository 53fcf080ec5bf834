import type { Preprocessing } from '../../models/manifest.ts';
import { loadRuntime } from '../../models/runtime/model.ts';
import type { Picture } from '../frame.ts';
import type { Region } from '../geometry.ts';
import { sampleRegion } from '../tensor.ts';

/** A model with one picture in and one row of numbers out. A region of negative width is seen mirrored. */
export type Network = (picture: Picture, region: Region) => Promise<Float32Array>;

/** Loads an ONNX model that is held in memory, whatever its input and output are called. */
export async function loadNetwork(onnx: Uint8Array, input: Preprocessing): Promise<Network> {
  const { InferenceSession, Tensor } = await loadRuntime();
  const session = await InferenceSession.create(onnx, { intraOpNumThreads: 1, logSeverityLevel: 4 });
  return async (picture, region) => {
    const planes = new Float32Array(3 * input.height * input.width);
    sampleRegion(picture, region, input, planes);
    const outputs = await session.run({
      [session.inputNames[0]]: new Tensor(planes, [1, 3, input.height, input.width]),
    });
    return Float32Array.from(outputs[session.outputNames[0]].data as Float32Array);
  };
}
