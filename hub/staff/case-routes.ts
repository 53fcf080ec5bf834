import { caseFilterSchema } from '../../protocol/cases.ts';
import { type CaseView, type StoredFlag, staffRequests } from '../../protocol/staff.ts';
import type { CaseContext } from '../../protocol/staff-day.ts';
import { UserError } from '../../protocol/user-error.ts';
import { caseList } from '../cases/case-list.ts';
import {
  caseFile,
  exportCandidate,
  exportCase,
  openFaces,
  openPlainClip,
  type Warrant,
  withProctorsNamed,
} from '../cases/evidence.ts';
import { concerning } from '../day/views.ts';
import type { Records } from '../records.ts';
import { WrongSecret } from '../vault/keyring.ts';
import { type Call, fileResponse, route, type StaffRoute } from './route.ts';

const officer = ['officer'] as const;
const contextAtMost = 50;

/** Runs an opening under the limit on guesses. A wrong passphrase goes in the audit log too. */
async function underWarrant<Result>(
  { hub: { records }, actor, param, body, guessing }: Call,
  open: (records: Records, id: string, warrant: Warrant) => Promise<Result>,
): Promise<Result> {
  const warrant = { officer: actor, ...(await body(staffRequests.openClip)) };
  const { id, candidate } = caseFile(records, param('id'));
  try {
    return await guessing(() => open(records, id, warrant));
  } catch (error) {
    if (error instanceof WrongSecret)
      records.audit.record(actor, 'opening-refused', { subject: id, candidate, note: 'Wrong passphrase' });
    throw error;
  }
}

function undecidedRepeatsOf({ flags }: Records, { id, group, candidate }: StoredFlag): string[] {
  return flags
    .ofCandidate(candidate)
    .filter((other) => other.group === group && other.id !== id && other.standing.state === 'referred')
    .map((other) => other.id);
}

export const caseRoutes: StaffRoute[] = [
  route('GET', '/cases', officer, ({ hub, query }) => caseList(hub.records, query(caseFilterSchema))),
  route('GET', '/cases/:id', officer, ({ hub: { records }, param }): CaseView => {
    const file = caseFile(records, param('id'));
    return { ...withProctorsNamed(records, file), repeats: undecidedRepeatsOf(records, file) };
  }),
  route('GET', '/cases/:id/context', officer, ({ hub: { records }, param }): CaseContext => {
    const { id, sitting, candidate, attempt } = caseFile(records, param('id'));
    return {
      sitting: records.sittings.get(sitting),
      detectorsOff: records.sittings.attempt(attempt)?.rules.detectorsOff ?? [],
      log: concerning(records.log.inSitting(sitting), candidate).slice(-contextAtMost),
      otherCases: records.flags
        .ofCandidate(candidate)
        .filter((flag) => flag.attempt === attempt && flag.id !== id)
        .slice(-contextAtMost),
    };
  }),
  route('GET', '/cases/:id/hidden-clip', officer, ({ hub: { records }, param }) => {
    const mp4 = records.vault.clip(caseFile(records, param('id')), 'hidden');
    if (!mp4) throw new UserError("This case has no hidden clip. The case's timeline may say why.");
    return fileResponse(mp4, 'video/mp4');
  }),
  route('POST', '/cases/:id/plain-clip', officer, async (call) =>
    fileResponse(await underWarrant(call, openPlainClip), 'video/mp4'),
  ),
  route('POST', '/cases/:id/faces', officer, (call) => underWarrant(call, openFaces)),
  route('POST', '/cases/:id/pack', officer, async (call) =>
    fileResponse(await underWarrant(call, exportCase), 'application/zip'),
  ),
  route('POST', '/cases/:id/decision', officer, async ({ hub: { records }, actor, param, body }) => {
    const { decision, reason, repeats } = await body(staffRequests.decide);
    const file = caseFile(records, param('id'));
    const undecided = new Set(undecidedRepeatsOf(records, file));
    if (!repeats.every((id) => undecided.has(id))) {
      throw new UserError(
        'Nothing was decided: a repeat is no longer waiting. Close this, and look at the case again.',
      );
    }
    records.cases.act(actor, [file.id, ...repeats], { type: 'decided', decision }, reason);
  }),
  route('POST', '/cases/:id/refer', officer, async ({ hub, actor, param, body }) =>
    hub.records.cases.act(actor, param('id'), { type: 'referred' }, (await body(staffRequests.reason)).reason),
  ),
  route('POST', '/cases/:id/reopen', officer, async ({ hub, actor, param, body }) =>
    hub.records.cases.act(actor, param('id'), { type: 'reopened' }, (await body(staffRequests.reason)).reason),
  ),
  route('POST', '/cases/:id/hold', officer, async ({ hub, actor, param, body }) => {
    const { held, reason } = await body(staffRequests.hold);
    hub.records.cases.act(actor, param('id'), { type: 'held', held }, reason);
  }),

  route('GET', '/candidates', officer, ({ hub, context }) =>
    hub.records.candidates.search(context.req.query('search') ?? ''),
  ),
  route('POST', '/candidates/:id/export', officer, async ({ hub, actor, param, body }) => {
    const { reason } = await body(staffRequests.reason);
    return fileResponse(await exportCandidate(hub.records, actor, param('id'), reason), 'application/zip');
  }),
  route('DELETE', '/candidates/:id', officer, ({ hub, actor, param }) => hub.eraseCandidate(param('id'), actor)),
];
