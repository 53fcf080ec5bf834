import { isAboutIdentity } from '../../protocol/case-words.ts';
import { unseal } from '../../protocol/sealing.ts';
import type { CaseFile, CaseSummary, StoredFlag } from '../../protocol/staff.ts';
import type { CaseFace } from '../../protocol/staff-checkin.ts';
import { UserError } from '../../protocol/user-error.ts';
import { facesOfCase } from '../checkin/case-faces.ts';
import type { Records } from '../records.ts';
import { type PackFiles, signPack } from '../vault/signed-pack.ts';
import { nextDue } from './machine.ts';
import { faceFile, packSummary } from './pack-summary.ts';

export interface Warrant {
  officer: string;
  passphrase: string;
  reason: string;
}

type Bytes = Uint8Array<ArrayBuffer>;
const json = (value: unknown): Buffer => Buffer.from(`${JSON.stringify(value, null, 2)}\n`);

export function summaryOf({ candidates, sittings }: Records, flag: StoredFlag): CaseSummary {
  return {
    ...flag,
    seat: sittings.seatOf(flag),
    person: candidates.get(flag.candidate),
    title: sittings.get(flag.sitting).title,
  };
}

export function caseFile(records: Records, id: string): CaseFile {
  const flag = records.flags.get(id);
  if (!flag) throw new UserError('There is no such case. It may have been erased; go back to the list.');
  const due = nextDue(flag.standing, records.settings.retention);
  const expiresMs = due?.event.type === 'expired' ? due.atMs : null;
  return { ...summaryOf(records, flag), timeline: records.cases.timeline(id), expiresMs };
}

/** For people to read. The record itself has the invitations' ids. */
export function withProctorsNamed({ invitations }: Records, file: CaseFile): CaseFile {
  return { ...file, timeline: file.timeline.map((step) => ({ ...step, actor: invitations.nameOf(step.actor) })) };
}

/** The only way to a plain clip. The case must be with staff, and the audit entry commits before any decryption. */
async function openUnder(records: Records, id: string, warrant: Warrant, inPack: boolean): Promise<Bytes | undefined> {
  const clipKey = await records.keyring.unlock(warrant.officer, warrant.passphrase);
  const sealed = records.vault.clip(caseFile(records, id), 'plain');
  if (!sealed && !inPack) throw new UserError("This case has no plain clip. The case's timeline may say why.");
  records.cases.act(warrant.officer, id, { type: 'opened', inPack }, warrant.reason);
  return (sealed && (await unseal(clipKey, sealed))) ?? undefined;
}

export async function openPlainClip(records: Records, id: string, warrant: Warrant): Promise<Bytes> {
  const mp4 = await openUnder(records, id, warrant, false);
  if (!mp4) throw new UserError("The clip is damaged, or was not sealed to this centre's key. Use the hidden clip.");
  return mp4;
}

/** As guarded as a plain clip: by the clip key, the case's stage and the audit log. */
export async function openFaces(records: Records, id: string, warrant: Warrant): Promise<CaseFace[]> {
  await records.keyring.unlock(warrant.officer, warrant.passphrase);
  const file = caseFile(records, id);
  if (!isAboutIdentity(file))
    throw new UserError('Only a case about identity has faces to compare. Open its plain clip.');
  records.cases.act(warrant.officer, id, { type: 'opened', inPack: false }, `Faces: ${warrant.reason}`);
  return facesOfCase(records, file);
}

/** For an appeal: a page to read, both clips, a stand-in's faces, the timeline with every decision, and the audit entries. */
export async function exportCase(records: Records, id: string, warrant: Warrant): Promise<Bytes> {
  const plain = await openUnder(records, id, warrant, true);
  const file = caseFile(records, id);
  const hidden = records.vault.clip(file, 'hidden');
  const faces = isAboutIdentity(file) ? facesOfCase(records, file) : [];
  const clips = { hidden: hidden !== undefined, plain: plain !== undefined };
  return signPack(records.authority, {
    'summary.html': Buffer.from(packSummary(withProctorsNamed(records, file), faces, clips)),
    'case.json': json({ ...file, gaze: records.flags.gazeOf(id) }),
    'audit.json': json({ entries: records.audit.about('subject', id), head: records.audit.head() }),
    ...(hidden && { 'hidden.mp4': hidden }),
    ...(plain && { 'plain.mp4': plain }),
    ...Object.fromEntries(faces.map((face) => [faceFile(face), Buffer.from(face.jpeg, 'base64')])),
  });
}

/** All that is held about one candidate. Plain clips are listed, and leave only in the pack of a referred case. */
export function exportCandidate(records: Records, officer: string, candidate: string, reason: string): Promise<Bytes> {
  const { candidates, sittings, flags, vault, audit, rosters, rechecks, log } = records;
  const person = candidates.get(candidate);
  audit.record(officer, 'candidate-exported', { candidate, note: reason });
  const cases = flags.ofCandidate(candidate).map(({ id }) => caseFile(records, id));
  const attempts = sittings.attemptsOf(candidate).map((attempt) => ({
    ...attempt,
    title: sittings.get(attempt.sitting).title,
    rechecks: rechecks.ofAttempt(attempt.id),
  }));
  const checkIns = records.checkIns.ofCandidate(candidate);
  const listed = sittings
    .all()
    .flatMap(({ id, title }) =>
      rosters
        .entries(id, candidate)
        .map(({ seat, extraMinutes, detectorsOff }) => ({ title, seat, extraMinutes, detectorsOff })),
    );
  const blobs = vault.list(candidate);
  const files: PackFiles = {
    'candidate.json': json({
      ...person,
      ...rosters.everyone(candidate)[0],
      listed,
      checkIns,
      attempts,
      cases: cases.map((file) => ({ ...file, gaze: flags.gazeOf(file.id) })),
      log: log.ofCandidate(candidate),
      files: blobs,
      audit: audit.about('candidate', candidate),
    }),
  };
  const add = (name: string, bytes: Uint8Array | undefined): void => {
    if (bytes) files[name] = bytes;
  };
  for (const file of cases) add(`clips/${file.id}.mp4`, vault.clip(file, 'hidden'));
  for (const { id, kind, extension } of blobs) add(`${kind}/${id}.${extension}`, vault.read(id));
  return signPack(records.authority, files);
}
