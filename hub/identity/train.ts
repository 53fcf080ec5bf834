import { UserError } from '../../protocol/user-error.ts';
import type { FaceCrop } from '../../vision/identity/crop.ts';
import { Child } from './child.ts';
import type { FaceStore, StoredPhoto } from './face-store.ts';
import { thinned } from './scorer.ts';
import { groupOf } from './survey.ts';
import type { Entry, Outcome } from './training/contest.ts';
import type { Example } from './training/examples.ts';

export type TrainingRequest = Entry | { onnx: Uint8Array; crop: FaceCrop };
export type TrainingReply = Outcome | Float32Array | null;

/** Fewer leave too few held-out photos to judge by. */
const TRAINEES_AT_LEAST = { people: 8, photos: 3 };
/** Keeps training and calibration to minutes. */
const PEOPLE_AT_MOST = 300;
/** The longest step, at low priority on a busy hub. */
const HANG_SECONDS = 600;

export async function inChild<Reply extends TrainingReply>(
  request: TrainingRequest,
  onProgress?: (line: string) => void,
): Promise<Reply> {
  const child = new Child<TrainingRequest, Reply>('training-worker.js', HANG_SECONDS);
  try {
    return await child.ask(request, onProgress);
  } catch (cause) {
    throw new UserError(`The trainer stopped (${(cause as Error).message}), and nothing was changed. Try again.`, {
      cause,
    });
  } finally {
    child.stop();
  }
}

/** The photos of the people to learn from, a list for each. Those who have several come first, and are chosen first. */
export function chooseAlbums(
  albums: readonly StoredPhoto[][],
  photosAtLeast: number,
  purpose: string,
): StoredPhoto[][] {
  const rich = thinned(
    albums.filter((photos) => photos.length >= photosAtLeast),
    PEOPLE_AT_MOST,
  );
  if (rich.length < TRAINEES_AT_LEAST.people) {
    const needed = `${TRAINEES_AT_LEAST.people} people with ${photosAtLeast} photos each`;
    throw new UserError(`${purpose} needs ${needed}, and there are ${rich.length}. Import more photos first.`);
  }
  return [
    ...rich,
    ...thinned(
      albums.filter((photos) => photos.length < photosAtLeast),
      PEOPLE_AT_MOST - rich.length,
    ),
  ];
}

export function trainOn(entry: Entry, onProgress: (line: string) => void): Promise<Outcome> {
  return inChild<Outcome>(entry, onProgress);
}

/** Trains on the face database in a child process, and puts to use whatever beats the model in use. */
export async function trainCentre(store: FaceStore, onProgress: (line: string) => void): Promise<Outcome> {
  const setup = store.setup();
  const everyone = await store.albums();
  // Somebody may have been erased while those were read.
  const stillHere = new Set(store.people());
  const albums = chooseAlbums(
    everyone.filter(([{ candidate }]) => stillHere.has(candidate)),
    TRAINEES_AT_LEAST.photos,
    'Training',
  );
  const examples = albums.flatMap((photos, person): Example[] => {
    const group = groupOf(photos);
    return photos.map((photo) => ({
      person,
      group,
      embedding: photo.embedding,
      quality: photo.quality,
      crop: store.cropOf(photo),
    }));
  });
  const metrics = { plain: setup.metric, current: setup.trained?.metric };
  const outcome = await trainOn({ examples, metrics, everyone: albums.length === everyone.length }, onProgress);
  const { metric, classifier } = outcome.winners;
  const trainees = albums.map(([{ candidate }]) => candidate);
  // The classifier's people come first, in its order. An earlier head that stays was learnt from others too.
  const people = [...new Set([...trainees, ...(setup.trained?.people ?? [])])];
  store.atomically(() => {
    const now = store.setup();
    const held = new Set(trainees.flatMap((person) => store.photosOf(person).map(({ id }) => id)));
    const lostHead = setup.trained?.metric && !now.trained;
    if (
      JSON.stringify(now.own) !== JSON.stringify(setup.own) ||
      lostHead ||
      !albums.flat().every(({ id }) => held.has(id))
    ) {
      throw new UserError('Photos or the face model were changed during training, so nothing was kept. Train again.');
    }
    store.saveSetup({ ...now, trained: metric || classifier ? { people, metric, classifier } : undefined });
  });
  return outcome;
}
