import type { ModelName } from '../../models/manifest.ts';
import { Model } from '../../models/runtime/model.ts';
import type { Picture } from '../frame.ts';
import type { Region } from '../geometry.ts';
import { infer, pointInRegion } from '../tensor.ts';
import { alignedRegion, fivePointRegion, scaled } from './alignment.ts';
import { average, type Embedding, unit } from './embedding.ts';
import { loadNetwork, type Network } from './network.ts';

export type Recogniser = (picture: Picture, landmarks: Float32Array) => Promise<Embedding>;

/** What each family expects in its 112×112 input. SFace scales its own pixels. */
const STYLES = {
  sface: { mean: [0, 0, 0], deviation: [1, 1, 1] },
  arcface: { mean: [127.5, 127.5, 127.5], deviation: [127.5, 127.5, 127.5] },
} as const;

/** A centre's own embedder. */
export interface OwnModel {
  readonly onnx: Uint8Array;
  readonly style: keyof typeof STYLES;
}

/** dlib's cosines all lie close to 1, so this share gives the two models about an equal say. */
const DLIB_SHARE = 10 / 11;
/** FaceRes was trained on looser crops, with more forehead: the shift up and the size, in dlib's squares. */
const LOOSER = { up: 0.06, size: 1.1 };

/** A face and its mirror image are the same person, and the errors on them partly cancel. */
async function bothWays(network: Network, picture: Picture, region: Region): Promise<Embedding> {
  return unit(average([await network(picture, region), await network(picture, { ...region, width: -region.width })]));
}

async function loadEmbedder(name: ModelName): Promise<Network> {
  const model = await Model.load(name);
  return async (picture, region) => (await infer(model, picture, region)).embedding;
}

/** The two models err on different faces. */
async function loadBuiltIn(): Promise<Recogniser> {
  const dlib = await loadEmbedder('face-embedding');
  const faceRes = await loadEmbedder('face-features');
  return async (picture, landmarks) => {
    const region = alignedRegion(landmarks);
    const looser = scaled({ ...region, ...pointInRegion(region, 0.5, 0.5 - LOOSER.up) }, LOOSER.size);
    return Float32Array.of(
      ...(await bothWays(dlib, picture, region)).map((value) => value * Math.sqrt(DLIB_SHARE)),
      ...(await bothWays(faceRes, picture, looser)).map((value) => value * Math.sqrt(1 - DLIB_SHARE)),
    );
  };
}

export async function loadRecogniser(own?: OwnModel): Promise<Recogniser> {
  if (!own) return loadBuiltIn();
  const input = { width: 112, height: 112, order: 'rgb', border: 'black', ...STYLES[own.style] } as const;
  const network = await loadNetwork(own.onnx, input);
  return (picture, landmarks) => bothWays(network, picture, fivePointRegion(landmarks));
}
