import { type BuiltName, MODELS, type ModelName } from '../manifest.ts';
import { convertCanonicalFace } from './canonical-face.ts';
import { dlibOutputs } from './dlib.ts';
import { faceMeshOutputs } from './face-mesh.ts';
import { faceResOutputs } from './faceres.ts';
import { encodeOnnx, type Value } from './graph.ts';
import { imageInput } from './layers.ts';
import { nanodetOutputs } from './nanodet.ts';
import { translator } from './tflite.ts';
import { readTflite } from './tflite-file.ts';

/** From the source files, in the manifest's order, to the built file. */
type Recipe = (files: readonly Uint8Array[]) => Uint8Array;

function onnx(name: ModelName, outputs: (files: readonly Uint8Array[], image: Value) => Record<string, Value>): Recipe {
  return (files) => {
    const image = imageInput(MODELS[name].input);
    return encodeOnnx(image, outputs(files, image), 'closeUp' in MODELS[name]);
  };
}

/** Keeps the outputs at `positions`, under new names. */
function tflite(name: ModelName, positions: Readonly<Record<string, number>>): Recipe {
  return onnx(name, ([file], image) => {
    const model = readTflite(file);
    const translate = translator(model, image);
    return Object.fromEntries(Object.entries(positions).map(([output, at]) => [output, translate(model.outputs[at])]));
  });
}

export const RECIPES: Readonly<Record<BuiltName, Recipe>> = {
  'face-near': tflite('face-near', { boxes: 0, logits: 1 }),
  'face-far': tflite('face-far', { boxes: 0, logits: 1 }),
  'face-mesh': onnx('face-mesh', ([file], image) => faceMeshOutputs(readTflite(file), image)),
  'person-mask': tflite('person-mask', { mask: 0 }),
  palms: tflite('palms', { boxes: 0, logits: 1 }),
  'hand-presence': tflite('hand-presence', { presence: 1 }),
  objects: onnx('objects', nanodetOutputs),
  'face-embedding': onnx('face-embedding', dlibOutputs),
  'face-features': onnx('face-features', faceResOutputs),
  'canonical-face': ([file]) => convertCanonicalFace(file),
};
