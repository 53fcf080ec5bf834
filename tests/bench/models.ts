/** CPU time of each model's wrapper, with its sampling and decoding, on a 640×480 frame. */
import { drawCandidate, looks } from '../../rehearsal/draw.ts';
import { FaceDetector } from '../../vision/face/detector.ts';
import { FaceMesh } from '../../vision/face/mesh.ts';
import type { RawFrame } from '../../vision/frame.ts';
import { Embedder } from '../../vision/identity/embedder.ts';
import { HandDetector } from '../../vision/scene/hands.ts';
import { ObjectDetector } from '../../vision/scene/objects.ts';
import { Segmenter } from '../../vision/scene/segmenter.ts';
import { median } from '../../vision/statistics.ts';

const ROUNDS = 9;
const CALLS_PER_ROUND = 10;

const frame: RawFrame = { ...drawCandidate(looks[0]), kind: 'raw', t: 0 };
const withPhone = drawCandidate(looks[0], { holding: 'phone' });
const withHands = drawCandidate(looks[0], { hands: 2 });

async function measure(name: string, call: () => Promise<unknown>): Promise<void> {
  const rounds: number[] = [];
  while (rounds.length < ROUNDS) {
    const before = process.cpuUsage();
    for (let done = 0; done < CALLS_PER_ROUND; done++) await call();
    const { user, system } = process.cpuUsage(before);
    rounds.push((user + system) / 1000 / CALLS_PER_ROUND);
  }
  console.log(`${name.padEnd(30)} ${median(rounds).toFixed(1).padStart(5)} CPU ms`);
}

const near = await FaceDetector.load('near');
await measure('face-near', () => near.detect(frame));
const far = await FaceDetector.load('far');
await measure('face-far', () => far.detect(frame));
const [{ meshRegion }] = await near.detect(frame);
const mesh = await FaceMesh.load();
await measure('face-mesh', () => mesh.find(frame, meshRegion));
const segmenter = await Segmenter.load();
await measure('person-mask', () => segmenter.segment(frame));
const hands = await HandDetector.load();
await measure('palms', () => hands.detect(frame));
await measure('palms, with two hands in view', () => hands.detect(withHands));
const objects = await ObjectDetector.load();
await measure('objects', () => objects.detect(frame));
await measure('objects, with a phone in view', () => objects.detect(withPhone));
const { landmarks } = await mesh.find(frame, meshRegion);
const embedder = await Embedder.load();
await measure('face-embedding', () => embedder.embed(frame, landmarks));
