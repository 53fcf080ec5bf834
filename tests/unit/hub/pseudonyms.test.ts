import { expect, it } from 'vitest';
import { drawPseudonym } from '../../../hub/sittings/pseudonym.ts';
import { pseudonymSchema } from '../../../protocol/feed-messages.ts';
import { openCentre, watchFeed } from '../../support/test-centre.ts';
import { eventually } from '../../support/waiting.ts';

it('finds a free pseudonym even when the two-word ones have run out', () => {
  const taken = new Set<string>();
  for (let count = 0; count < 6000; count++) taken.add(pseudonymSchema.parse(drawPseudonym((name) => taken.has(name))));
  expect(taken.size).toBe(6000);
});

it('ties neither a pseudonym nor its place on the wall to the seat', async () => {
  const { hub, sitting, invitation } = await openCentre();
  const seats = Array.from({ length: 20 }, (_, index) => `A${index}`);
  const seatAll = (sitting: string) => seats.map((seat) => hub.seatCandidate({ sitting, seat }).pseudonym);
  const earlier = seatAll(hub.createSitting({ title: 'Earlier' }).id);
  for (const seat of seats) hub.finishAttempt(seat);
  const bySeat = seatAll(sitting.id);
  const feed = await watchFeed(invitation);
  await eventually(() => expect(feed.wall()?.candidates.map(({ pseudonym }) => pseudonym)).toEqual(bySeat.toSorted()));
  expect(bySeat).not.toEqual(bySeat.toSorted());
  expect(bySeat).not.toEqual(earlier);
});
