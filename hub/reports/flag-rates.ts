import { type Attempt, type StoredFlag, seatOrder } from '../../protocol/staff.ts';
import { groupBy, type Reporter, tenths } from './reporter.ts';

/** A smaller group's line would be as good as a name. */
const smallestGroup = 5;
/** Fewer say nothing of a camera. */
const flagsToListSeat = 3;
const smallGroups = 'Smaller groups together';

const hoursOf = (attempts: readonly Attempt[]): number =>
  attempts.reduce((sum, { startedMs, finishedMs }) => sum + (finishedMs ?? Date.now()) - startedMs, 0) / 3_600_000;
const peopleIn = (items: readonly { candidate: string }[]): number => new Set(items.map((each) => each.candidate)).size;
const isUnreviewed = ({ state }: StoredFlag['standing']): boolean => state === 'rechecking' || state === 'review';

function line(
  by: string,
  which: string,
  attempts: readonly Attempt[],
  flags: readonly StoredFlag[],
): (string | number)[] {
  const hours = hoursOf(attempts);
  const counted = (test: (standing: StoredFlag['standing']) => boolean): number =>
    flags.filter(({ standing }) => test(standing)).length;
  return [
    ...[by, which, peopleIn(attempts), tenths(hours), flags.length],
    hours > 0 ? Math.round((100 * flags.length) / hours) / 100 : 0,
    peopleIn(flags),
    counted(isUnreviewed),
    counted(({ verdict }) => verdict === 'dismissed'),
    counted(({ verdict }) => verdict === 'confirmed'),
    counted(({ state }) => state === 'referred'),
    counted(({ decision }) => decision === 'cleared'),
    counted(({ decision }) => decision === 'upheld'),
  ];
}

/** Flags for each hour sat: by kind, by the roster's groups to show unfairness, and by seat to show a bad camera. */
export const flagRateReport: Reporter = ({ sittings, flags: store, rosters }, { id }) => {
  const [attempts, flags] = [sittings.attemptsIn(id), store.inSitting(id)];
  const byAttempt = groupBy(flags, ({ attempt }) => attempt);
  const flagsOf = (some: readonly Attempt[]): StoredFlag[] => some.flatMap((each) => byAttempt.get(each.id) ?? []);
  const inOrder = <Item>(groups: Map<string, Item>): [string, Item][] =>
    [...groups].sort(([a], [b]) => seatOrder(a, b));

  const groupOf = new Map(attempts.map(({ candidate }) => [candidate, rosters.everyone(candidate)[0]?.group]));
  const stated = attempts.filter(({ candidate }) => groupOf.get(candidate));
  const sizes = groupBy(stated, ({ candidate }) => groupOf.get(candidate));
  const groups = groupBy(stated, ({ candidate }) => {
    const group = groupOf.get(candidate) ?? '';
    return peopleIn(sizes.get(group) ?? []) < smallestGroup ? smallGroups : group;
  });

  const whole = line('Sitting', 'All', attempts, flags);
  const kinds = inOrder(
    groupBy(flags, ({ reported }) => reported.kind.replaceAll('-', ' ').replace('proxy', 'stand-in')),
  );
  const seats = inOrder(groupBy(flags, (flag) => sittings.seatOf(flag))).filter(
    ([, raised]) => raised.length >= flagsToListSeat,
  );
  const satAt = (seat: string, raised: readonly StoredFlag[]): Attempt[] =>
    attempts.filter((each) => each.seat === seat || raised.some(({ attempt }) => attempt === each.id));
  return {
    figures: [
      ['Hours sat', tenths(hoursOf(attempts))],
      ['Flags', flags.length],
      ['Candidates flagged', peopleIn(flags)],
      ['Still with proctors', flags.filter(({ standing }) => isUnreviewed(standing)).length],
      ['Cases upheld', flags.filter(({ standing }) => standing.decision === 'upheld').length],
    ],
    headings: [
      ...['By', 'Which', 'Candidates', 'Hours', 'Flags', 'Flags an hour'],
      ...['Candidates flagged', 'With proctors', 'Dismissed', 'Confirmed', 'To decide', 'Cleared', 'Upheld'],
    ],
    rows:
      attempts.length === 0
        ? []
        : [
            whole,
            ...kinds.map(([kind, ofKind]) => line('Kind', kind, attempts, ofKind)),
            ...inOrder(groups)
              .filter(([, members]) => peopleIn(members) >= smallestGroup)
              .map(([group, members]) => line('Group', group, members, flagsOf(members))),
            ...seats.map(([seat, raised]) => line('Seat', seat, satAt(seat, raised), raised)),
          ],
    footnote: `A flag is not a finding. Groups of under ${smallestGroup} are pooled or left out, and seats with under ${flagsToListSeat} flags are not listed. A flag counts at the seat that raised it, with all the hours of someone who moved.`,
  };
};
