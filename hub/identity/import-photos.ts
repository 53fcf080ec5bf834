import { UserError } from '../../protocol/user-error.ts';
import type { Records } from '../records.ts';
import type { Candidate } from '../roster/candidate.ts';
import { enrol, IMPORT_WORDS, type ImportRejection } from './enrolment.ts';
import { FaceStore } from './face-store.ts';
import { embedAll, type Watcher } from './photo-files.ts';
import { photoOwners } from './photo-owner.ts';
import type { PhotoSource } from './photo-source.ts';

export interface ImportReport {
  readonly added: number;
  readonly rejected: readonly { file: string; studentId: string | null; reason: ImportRejection; message: string }[];
  /** The student numbers on the roster that still have no photo. */
  readonly withoutPhoto: readonly string[];
}

/** Each photo commits by itself, so an import that is cut short can simply be run again. */
export async function importPhotos(
  records: Records,
  source: PhotoSource,
  roster: readonly Candidate[],
  watcher: Pick<Watcher, 'step'>,
): Promise<ImportReport> {
  const store = new FaceStore(records);
  const ownerOf = photoOwners(roster);
  const rejected: ImportReport['rejected'][number][] = [];
  const reject = (file: string, studentId: string | null, reason: ImportRejection): void =>
    void rejected.push({ file, studentId, reason, message: `${JSON.stringify(file)} ${IMPORT_WORDS[reason]}` });
  const hasDeclined = ({ studentId }: Candidate): boolean => {
    const known = records.candidates.byStudentId(studentId);
    return !!known && records.rosters.hasDeclined(known.id);
  };
  const owned = source.names.flatMap((file) => {
    const owner = ownerOf(file);
    if (typeof owner === 'string') reject(file, null, owner);
    else if (hasDeclined(owner)) reject(file, owner.studentId, 'declined');
    else return [{ file, owner }];
    return [];
  });

  const embedder = (): string => JSON.stringify(store.setup().own);
  const startedWith = embedder();
  let done = 0;
  for await (const [{ file, owner }, read] of embedAll(owned, ({ file }) => source.bytesOf(file), store.ownModel())) {
    const { studentId, name, group } = owner;
    const problem = store.atomically(() => {
      if (typeof read === 'string') return read;
      if (embedder() !== startedWith)
        throw new UserError('The face model was changed meanwhile. Run the import again.');
      const { id } =
        records.candidates.byStudentId(studentId) ?? records.candidates.save({ studentId, name: name || studentId });
      return enrol(store, id, read, { source: 'import', group });
    });
    if (problem) reject(file, studentId, problem);
    watcher.step(++done, owned.length);
  }
  // Tells a running hub to take the new faces into its cohort.
  store.atomically(() => store.saveSetup(store.setup()));

  const enrolled = new Set(store.people());
  const withoutPhoto = roster
    .map(({ studentId }) => studentId)
    .filter((studentId) => !enrolled.has(records.candidates.byStudentId(studentId)?.id ?? ''));
  return { added: source.names.length - rejected.length, rejected, withoutPhoto };
}
