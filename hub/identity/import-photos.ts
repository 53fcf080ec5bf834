import { createHash } from 'node:crypto';
import { UserError } from '../../protocol/user-error.ts';
import type { ReadFace } from '../../vision/identity/photo-reader.ts';
import type { Records } from '../records.ts';
import type { Candidate } from '../roster/candidate.ts';
import { type Embed, embedAll } from './embed-all.ts';
import { enrol, IMPORT_WORDS, type ImportRejection, type Unfit } from './enrolment.ts';
import type { Watcher } from './photo-files.ts';
import { photoOwners } from './photo-owner.ts';
import type { PhotoSource } from './photo-source.ts';

export interface ImportReport {
  readonly added: number;
  readonly rejected: readonly { file: string; studentId: string | null; reason: ImportRejection; message: string }[];
  /** The student numbers on the roster that still have no photo. */
  readonly withoutPhoto: readonly string[];
}

/** Each photo commits by itself, so an import that is cut short can simply be run again, and skips what it did. */
export async function importPhotos(
  records: Records,
  source: PhotoSource,
  roster: readonly Candidate[],
  watcher: Pick<Watcher, 'step'>,
): Promise<ImportReport> {
  const store = records.faceStore;
  const ownerOf = photoOwners(roster);
  const rejected: ImportReport['rejected'][number][] = [];
  const reject = (file: string, studentId: string | null, reason: ImportRejection): void =>
    void rejected.push({ file, studentId, reason, message: `${JSON.stringify(file)} ${IMPORT_WORDS[reason]}` });
  const declined = new Set(records.rosters.declined().map((id) => records.candidates.get(id).studentId));
  const owned = source.names.flatMap((file) => {
    const owner = ownerOf(file);
    if (typeof owner === 'string') reject(file, null, owner);
    else if (declined.has(owner.studentId)) reject(file, owner.studentId, 'declined');
    else return [{ file, owner }];
    return [];
  });

  async function readIfNew(
    { file, owner }: (typeof owned)[number],
    embed: Embed,
  ): Promise<(ReadFace & { sha256: string }) | ImportRejection> {
    const bytes = await source.bytesOf(file);
    if (typeof bytes === 'string') return bytes;
    const sha256 = createHash('sha256').update(bytes).digest('hex');
    const known = records.candidates.byStudentId(owner.studentId);
    if (known && store.photosOf(known.id).some((photo) => photo.sha256 === sha256)) return 'duplicate';
    const read = await embed(bytes);
    return typeof read === 'string' ? read : { ...read, sha256 };
  }

  const embedder = (): string => JSON.stringify(store.setup().own);
  const startedWith = embedder();
  let done = 0;
  for await (const [{ file, owner }, read] of embedAll(owned, readIfNew, store.ownModel())) {
    const { studentId, name, group } = owner;
    const keep = (face: ReadFace & { sha256: string }): Unfit | null => {
      if (embedder() !== startedWith)
        throw new UserError('The face model was changed meanwhile. Run the import again.');
      const { id } =
        records.candidates.byStudentId(studentId) ?? records.candidates.save({ studentId, name: name || studentId });
      return enrol(store, id, face, { source: 'import', group, sha256: face.sha256 });
    };
    const problem = typeof read === 'string' ? read : store.atomically(() => keep(read));
    if (problem) reject(file, studentId, problem);
    watcher.step(++done, owned.length);
  }
  // Tells a running hub to take the new faces into its cohort.
  store.atomically(() => store.saveSetup(store.setup()));

  const enrolled = new Set(store.studentIds().values());
  const withoutPhoto = roster.map(({ studentId }) => studentId).filter((studentId) => !enrolled.has(studentId));
  return { added: source.names.length - rejected.length, rejected, withoutPhoto };
}
