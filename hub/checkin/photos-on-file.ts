import type { FacePair } from '../../protocol/staff-checkin.ts';
import { isFace } from '../identity/embedding-service.ts';
import { enrol } from '../identity/enrolment.ts';
import type { Faces } from '../identity/faces.ts';
import type { Records } from '../records.ts';

/** The centre's photo of someone who has declined face matching. It has no embedding, and is for staff to look at. */
export const setAsideKind = 'set-aside-photo';

/** The centre's own photo comes before a capture. */
export function photoOnFile({ faceStore, vault }: Records, candidate: string): FacePair['reference'] {
  const photos = faceStore.photosOf(candidate);
  const photo = photos.find(({ source }) => source === 'import') ?? photos[0];
  const id = photo?.cropId ?? vault.list(candidate, setAsideKind)[0]?.id;
  return id ? { id, role: 'on-file' } : null;
}

/** Deletes every embedding and capture of the candidate, and whatever was trained on them. */
export function stopMatching(records: Records, candidate: string): void {
  const { rosters, checkIns, captures } = records;
  rosters.setDeclined(candidate, true);
  for (const { id } of checkIns.ofCandidate(candidate)) captures.remove(captures.of(id));
  setAside(records, candidate);
}

/** A later import must not undo a refusal. */
export function setAsideDeclined(records: Records): void {
  const { faceStore, rosters } = records;
  for (const candidate of rosters.declined()) faceStore.atomically(() => setAside(records, candidate));
}

function setAside({ faceStore, vault }: Records, candidate: string): void {
  const photos = faceStore.photosOf(candidate);
  for (const photo of photos) {
    const crop = faceStore.cropOf(photo);
    const isKept = vault.list(candidate, setAsideKind).some(({ id }) => vault.read(id)?.equals(crop));
    if (photo.source === 'import' && !isKept) vault.put({ candidate, kind: setAsideKind, extension: 'jpg' }, crop);
    faceStore.remove(photo);
  }
  if (photos.length > 0) faceStore.saveSetup(faceStore.setup());
}

/** Returns photos that were set aside to the face database, once their candidate has agreed again. */
export async function resumeMatching(records: Records, faces: Faces, candidate: string): Promise<void> {
  const { database, faceStore, vault, rosters } = records;
  for (const { id } of vault.list(candidate, setAsideKind)) {
    const face = await faces.read(vault.read(id) ?? new Uint8Array());
    if (!database.open || rosters.hasDeclined(candidate)) return;
    if (!isFace(face) || !vault.read(id)) continue;
    const origin = { source: 'import', group: rosters.everyone(candidate)[0]?.group } as const;
    faceStore.atomically(
      () => [null, 'duplicate'].includes(enrol(faceStore, candidate, face, origin)) && vault.remove(id),
    );
  }
}
