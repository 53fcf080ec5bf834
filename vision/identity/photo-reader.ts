import sharp from 'sharp';
import type { Picture } from '../frame.ts';
import { type Cutting, cutOut, encodeCrop, type FaceCrop, shrink, toPicture } from './crop.ts';
import type { Embedding } from './embedding.ts';
import { MainFaceFinder } from './main-face.ts';
import { faceQuality, type Quality } from './quality.ts';
import { loadRecogniser, type OwnModel, type Recogniser } from './recogniser.ts';

export interface ReadFace {
  readonly embedding: Embedding;
  readonly quality: Quality;
  /** Upright, and without the photo's metadata. */
  readonly crop: FaceCrop;
  /** Another face in the photo is nearly as prominent. */
  readonly rivalled: boolean;
}

export type PhotoProblem = 'unreadable' | 'no-face';

/** Leaves 60 pixels between the eyes of someone photographed to the waist. */
const LONG_SIDE_PIXELS = 1600;
const SHORT_SIDE_AT_LEAST = 16;
/** Not SVG, which is a program more than a photo, though sharp would render it. */
const FORMATS = ['jpeg', 'png', 'webp', 'tiff', 'gif', 'heif'];

async function decodePhoto(bytes: Uint8Array): Promise<Picture | null> {
  try {
    const image = sharp(bytes, { autoOrient: true, failOn: 'error' });
    if (!FORMATS.includes((await image.metadata()).format)) return null;
    image.resize(LONG_SIDE_PIXELS, LONG_SIDE_PIXELS, { fit: 'inside', withoutEnlargement: true });
    return await toPicture(image.flatten({ background: 'white' }).toColourspace('srgb'));
  } catch {
    return null;
  }
}

/** From the bytes of a photo, or of a seat's crop, to the face of the person whom it shows. */
export class PhotoReader {
  readonly #finder: MainFaceFinder;
  readonly #recognise: Recogniser;

  private constructor(finder: MainFaceFinder, recognise: Recogniser) {
    this.#finder = finder;
    this.#recognise = recognise;
  }

  static async load(own?: OwnModel): Promise<PhotoReader> {
    return new PhotoReader(await MainFaceFinder.load(), await loadRecogniser(own));
  }

  async read(bytes: Uint8Array): Promise<ReadFace | PhotoProblem> {
    const head = await findHead(this.#finder, bytes);
    if (typeof head === 'string') return head;
    const { quality, rivalled, picture, landmarks } = head;
    return { embedding: await this.#recognise(picture, landmarks), quality, rivalled, crop: await encodeCrop(head) };
  }
}

export async function findHead(
  finder: MainFaceFinder,
  bytes: Uint8Array,
): Promise<(Cutting & Pick<ReadFace, 'quality' | 'rivalled'>) | PhotoProblem> {
  const photo = await decodePhoto(bytes);
  if (!photo) return 'unreadable';
  const found = Math.min(photo.width, photo.height) >= SHORT_SIDE_AT_LEAST && (await finder.find(photo));
  if (!found) return 'no-face';
  const { picture, face, rivalled } = found;
  return { ...(await shrink(cutOut(picture, face))), quality: faceQuality(picture, face), rivalled };
}
