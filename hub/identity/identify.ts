import type { ReadFace } from '../../vision/identity/photo-reader.ts';
import { AMONG_MANY, type Comparison, compare } from './decisions.ts';
import type { FaceStore, Trained } from './face-store.ts';
import { centreScorer } from './faces.ts';
import { project } from './scorer.ts';
import { inChild } from './train.ts';
import { indexOfLargest } from './training/examples.ts';

/** Whom on file a face is likest, and whether it is them. Null where nobody is on file. */
export type Identifier = (face: ReadFace) => Promise<(Comparison & { candidate: string }) | null>;

/** All whom a classifier knows, but for the one whom it names. */
async function passedOverBy({ people, classifier }: Trained, face: ReadFace): Promise<string[]> {
  const chances =
    classifier?.kind === 'convolutional'
      ? await inChild<Float32Array | null>({ onnx: classifier.onnx, crop: face.crop })
      : classifier && project(classifier.weights, face.embedding);
  return chances ? people.slice(0, chances.length).toSpliced(indexOfLargest(chances), 1) : [];
}

/** Reads the face database once, for any number of faces. A classifier only proposes: strangers are told by the score. */
export async function loadIdentifier(store: FaceStore): Promise<Identifier> {
  const scorer = centreScorer(store);
  const { trained } = store.setup();
  const onFile = (await store.albums()).map((photos) => ({
    candidate: photos[0].candidate,
    template: scorer.template(photos),
  }));
  return async (face) => {
    const probe = scorer.template([face]);
    const passedOver = new Set(trained && (await passedOverBy(trained, face)));
    let likest: (typeof onFile)[number] | undefined;
    let toBeat = Number.NEGATIVE_INFINITY;
    for (const person of onFile) {
      const score = passedOver.has(person.candidate) ? null : scorer.scoreFrom(toBeat, probe, person.template);
      if (score !== null && score > toBeat) [likest, toBeat] = [person, score];
    }
    return likest ? { candidate: likest.candidate, ...compare(scorer, probe, likest.template, AMONG_MANY) } : null;
  };
}
