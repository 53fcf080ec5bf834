import { randomUUID } from 'node:crypto';
import { candidateDetailsSchema, searchable } from '../../protocol/staff.ts';
import type { Records } from '../records.ts';
import { idKey, type Candidate as Listed } from '../roster/candidate.ts';
import { inSlices } from '../roster/slices.ts';
import { checked } from '../store/checked.ts';
import { type Newcomer, noName } from './rosters.ts';

/**
 * Makes the rows of those whom the centre does not know yet, and stores none. Their keys are most of a first import's
 * work, which is thus done before its transaction, and without holding the hub.
 */
export async function prepareNewcomers(
  { rosters, vault }: Records,
  people: readonly Listed[],
): Promise<Map<Listed, Newcomer>> {
  const known = rosters.byIdKey();
  const unknown: Listed[] = [];
  for await (const slice of inSlices(people))
    unknown.push(...slice.filter((each) => !known.has(idKey(each.studentId))));
  // In order, so that the indexes on them grow at one end.
  const ids = unknown.map(() => randomUUID()).sort();
  const newcomers = new Map<Listed, Newcomer>();
  for await (const slice of inSlices(unknown)) {
    for (const person of slice) {
      const { studentId, name } = checked(candidateDetailsSchema, { ...person, name: person.name || noName });
      const id = ids[newcomers.size];
      newcomers.set(person, [id, studentId, name, vault.newCandidateKey(id), searchable(`${name} ${studentId}`)]);
    }
  }
  return newcomers;
}
