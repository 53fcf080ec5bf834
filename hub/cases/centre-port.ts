import type { Attempt, StoredFlag } from '../../protocol/staff.ts';
import type { CentrePort, SourceFlag } from '../feed/port.ts';
import type { Records } from '../records.ts';

/** Nothing unless proctors may see the flag. Seat and candidate are left behind here. */
function forProctors(flag: StoredFlag | undefined): SourceFlag | undefined {
  if (!flag?.standing.onFeed) return undefined;
  const { id, group, sitting, pseudonym, revision, interrupted, clip, reported, standing } = flag;
  const { kind } = reported;
  if (kind === 'proxy') return undefined;
  const { verdict } = standing;
  return { id, group, sitting, pseudonym, revision, interrupted, clip, verdict, reported: { ...reported, kind } };
}

/** The centre's answers to the proctors' side. */
export function centrePort(
  { invitations, sittings, flags, cases, vault }: Records,
  flagByHand: (actor: string, attempt: Attempt) => void,
  tellInvigilator: (invitation: string, attempt: Attempt, text: string) => void,
): CentrePort {
  const inSitting = (sitting: string, id: string): StoredFlag | undefined => {
    const flag = flags.get(id);
    return flag?.sitting === sitting ? flag : undefined;
  };
  return {
    checkPassword: (invitation, password) => invitations.checkPassword(invitation, password),
    sittingsOf: (invitation) => invitations.sittingsOf(invitation),
    watchedSittings: () => invitations.watchedSittings(),
    flagsIn: (sitting) => flags.inSitting(sitting).flatMap((flag) => forProctors(flag) ?? []),
    flag: (sitting, id) => forProctors(inSitting(sitting, id)),
    hiddenClip(sitting, id): Uint8Array | undefined {
      const flag = inSitting(sitting, id);
      return flag && forProctors(flag) && vault.clip(flag, 'hidden');
    },
    gazeTrace: (sitting, id) => forProctors(inSitting(sitting, id)) && flags.gazeOf(id),
    giveVerdict: (proctor, request) => cases.giveVerdict(proctor, request),
    flagByHand({ invitation, sitting }, pseudonym): boolean {
      const attempt = sittings.byPseudonym(sitting, pseudonym);
      if (attempt?.finishedMs !== null) return false;
      flagByHand(invitation, attempt);
      return true;
    },
    tellInvigilator({ invitation, sitting }, pseudonym, text): void {
      const attempt = sittings.byPseudonym(sitting, pseudonym);
      if (attempt) tellInvigilator(invitation, attempt, text);
    },
  };
}
