import type { StoredFlag } from '../../protocol/staff.ts';
import type { CaptureRole, CaseFace } from '../../protocol/staff-checkin.ts';
import type { Records } from '../records.ts';
import { photoOnFile } from './photos-on-file.ts';

const roles: CaptureRole[] = ['portrait', 'reception', 'check-in', 'recheck'];

/** The faces that a stand-in's case rests on, for as long as the vault has them. The caller audits the showing. */
export function facesOfCase(records: Records, { attempt, candidate }: StoredFlag): CaseFace[] {
  const { captures, checkIns, rechecks, vault } = records;
  // Re-checks stop keeping faces once one has opened a case.
  const mismatches = rechecks.ofAttempt(attempt).filter(({ result }) => result === 'mismatch');
  const kept = mismatches.findLast(({ proxyFlag }) => proxyFlag) ?? mismatches.at(-1);
  const scores: Partial<Record<CaseFace['role'], number | null>> = {
    'check-in': checkIns.get(attempt)?.comparison?.score,
    recheck: kept?.score,
  };
  const pictures = [photoOnFile(records, candidate), ...roles.map((role) => captures.of(attempt, role)[0])];
  return pictures.flatMap((picture) => {
    const jpeg = picture && vault.read(picture.id);
    return jpeg ? { role: picture.role, jpeg: jpeg.toString('base64'), score: scores[picture.role] ?? null } : [];
  });
}
