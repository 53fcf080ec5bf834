import { createHash } from 'node:crypto';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../../protocol/user-error.ts';
import type { Embedding } from '../../vision/identity/embedding.ts';
import type { ReadFace } from '../../vision/identity/photo-reader.ts';
import type { OwnModel } from '../../vision/identity/recogniser.ts';
import { type Embed, embedAll } from './embed-all.ts';
import type { Rejection } from './embedding-service.ts';
import type { FaceStore, StoredPhoto } from './face-store.ts';
import type { Watcher } from './photo-files.ts';
import { BUILT_IN_METRIC, type Metric } from './scorer.ts';
import { chooseAlbums } from './train.ts';
import { calibrate } from './training/examples.ts';

export type NamedModel = OwnModel & { readonly name: string };

/** An ArcFace ResNet-100 is 261 MB. */
const MODEL_BYTES_AT_MOST = 300 * 2 ** 20;
const NUMBERS = { atLeast: 32, atMost: 4096 };
/** Of the genuine pairs on file, at a threshold that keeps strangers out. A sound model passes nine in ten. */
const MATCHED_AT_LEAST = 0.8;

/** Of each person. Every pair is compared, so more would take minutes. */
const CALIBRATION_PHOTOS = 5;

export async function readOwnModel(folder: string, style: OwnModel['style']): Promise<NamedModel> {
  const unreadable = (): never => {
    throw new UserError(
      `${JSON.stringify(folder)} is not a folder that can be read. Name the folder that holds the model.`,
    );
  };
  const names = (await readdir(folder).catch(unreadable)).filter((name) => /^[^.].*\.onnx$/i.test(name));
  if (names.length !== 1)
    throw new UserError(`${JSON.stringify(folder)} holds ${names.length} .onnx files. Leave exactly one.`);
  const [name] = names;
  const file = await stat(join(folder, name)).catch(unreadable);
  if (!file.isFile() || file.size > MODEL_BYTES_AT_MOST) {
    throw new UserError(`${JSON.stringify(name)} is not a file of at most 300 MB. Use a smaller model.`);
  }
  return { name, style, onnx: await readFile(join(folder, name)).catch(unreadable) };
}

function refuseWhileSeated(store: FaceStore): void {
  // Their check-in faces were embedded by the model in use.
  if (store.anyoneSeated()) throw new UserError('Candidates are seated. Change the face model when all have finished.');
}

async function embedAgain(
  store: FaceStore,
  photos: readonly StoredPhoto[],
  model: OwnModel | undefined,
  watcher: Pick<Watcher, 'step'>,
): Promise<Map<string, Embedding>> {
  const embeddings = new Map<string, Embedding>();
  let done = 0;
  const embedCrop = async (photo: StoredPhoto, embed: Embed): Promise<ReadFace | Rejection> => {
    const crop = store.cropOf(photo);
    return crop ? embed(crop) : 'failed';
  };
  for await (const [{ id }, read] of embedAll(photos, embedCrop, model)) {
    watcher.step(++done, photos.length);
    if (typeof read === 'string') {
      throw new UserError(
        'The model did not run on a photo on file, so nothing was changed. It must take a 1×3×112×112 RGB face.',
      );
    }
    const { embedding } = read;
    if (embedding.length < NUMBERS.atLeast || embedding.length > NUMBERS.atMost || !embedding.every(Number.isFinite)) {
      throw new UserError(
        `The model does not give ${NUMBERS.atLeast} to ${NUMBERS.atMost} usable numbers for a face. Use a face embedder.`,
      );
    }
    // A copy, which lets go of the message that it came in.
    embeddings.set(id, embedding.slice());
  }
  return embeddings;
}

/**
 * Embeds every photo again and sets the thresholds anew, all in one commit, or changes nothing. Without a model it
 * returns to the built-in one. What was trained on the old embeddings is dropped.
 */
export async function swapEmbedder(
  store: FaceStore,
  model: NamedModel | undefined,
  watcher: Pick<Watcher, 'step'>,
): Promise<{ photos: number; metric: Metric; matched?: number }> {
  refuseWhileSeated(store);
  const allAlbums = (): StoredPhoto[][] => store.people().map((person) => store.photosOf(person));
  const albums = allAlbums();
  const chosen = model && chooseAlbums(albums, 2, 'Calibrating a model');
  const embeddings = await embedAgain(store, albums.flat(), model, watcher);
  const renewed = (photo: StoredPhoto): StoredPhoto => ({ ...photo, embedding: embeddings.get(photo.id) as Embedding });
  const { metric, matched } = chosen
    ? calibrate(
        chosen.flatMap((photos, person) =>
          photos.slice(0, CALIBRATION_PHOTOS).map((photo) => ({ ...renewed(photo), person })),
        ),
      )
    : { metric: BUILT_IN_METRIC, matched: undefined };
  if (matched !== undefined && matched < MATCHED_AT_LEAST) {
    const found = `With strangers kept out, the model matches only ${Math.round(100 * matched)}% of the pairs on file`;
    throw new UserError(`${found}, so nothing was changed. Check --style, or use another model.`);
  }
  store.atomically(() => {
    refuseWhileSeated(store);
    for (const photo of allAlbums().flat()) {
      if (!embeddings.has(photo.id))
        throw new UserError('Photos were added meanwhile, so nothing was changed. Try again.');
      store.add(photo.candidate, renewed(photo), store.cropOf(photo));
      store.remove(photo);
    }
    const own = model && {
      name: model.name,
      style: model.style,
      sha256: createHash('sha256').update(model.onnx).digest('hex'),
    };
    store.saveOwnModel(model);
    store.saveSetup({ own, metric });
  });
  return { photos: embeddings.size, metric, matched };
}
