import type { Preprocessing } from '../../models/manifest.ts';
import type { Picture } from '../frame.ts';
import type { Region } from '../geometry.ts';
import { sampleRegion } from '../tensor.ts';

/** A model with one picture in and one row of numbers out. A region of negative width is seen mirrored. */
export type Network = (picture: Picture, region: Region) => Promise<Float32Array>;

/** Loads an ONNX model that is held in memory, whatever its input and output are called. */
export async function loadNetwork(onnx: Uint8Array, input: Preprocessing): Promise<Network> {
  // The runtime reports to Microsoft unless it is told not to before it loads.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const { InferenceSession, Tensor } = await import('onnxruntime-node');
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
