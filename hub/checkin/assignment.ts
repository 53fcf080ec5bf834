import { inPersonRules } from '../../protocol/checkin.ts';
import { examPlanSchema } from '../../protocol/exam.ts';
import { rulesSchema } from '../../protocol/rules.ts';
import type { Assignment, SeatMessage } from '../../protocol/seat-messages.ts';
import type { Attempt } from '../../protocol/staff.ts';
import { examStandingOf } from '../day/standing.ts';
import type { Records } from '../records.ts';

export function assignmentOf(records: Records, attempt: Attempt): Assignment {
  const [{ checkIns, sealingKeys }, { id, rules }] = [records, attempt];
  const exam = examStandingOf(records, attempt);
  const identity = checkIns.get(id)?.watch ?? 'unchecked';
  const { clipKey } = sealingKeys;
  return { attempt: id, rules: identity === 'in-person' ? inPersonRules(rules) : rules, identity, clipKey, exam };
}

export function vacancyAt(
  { openBoxes, sittings, settings, sealingKeys }: Records,
  seat: string,
): SeatMessage<'assignment'>['vacancy'] {
  const box = openBoxes.vacant(seat);
  const offlineCode = box && openBoxes.code(box.sitting)?.verifier;
  if (!box || !offlineCode) return null;
  const sitting = sittings.get(box.sitting);
  const { captureDays } = settings.retention;
  const rules = rulesSchema.parse(sitting);
  return {
    sitting: sitting.id,
    title: sitting.title,
    desk: box.desk,
    rules,
    offlineCode,
    captureDays,
    plan: examPlanSchema.parse(sitting),
    clipKey: sealingKeys.clipKey,
  };
}
