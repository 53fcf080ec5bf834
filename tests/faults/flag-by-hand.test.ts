import { expect, it } from 'vitest';
import { sealClip } from '../../protocol/sealing.ts';
import { openCentre, travel } from '../support/test-centre.ts';
import { eventually } from '../support/waiting.ts';

/** Commits the flag and tells no seat, as a hub that is killed between the two does. */
async function flagAndStop() {
  const centre = await openCentre();
  const { link, attempt } = await centre.seat();
  const { id } = centre.hub.records.cases.flagByHand('invigilator', attempt);
  await centre.hub.close();
  return { centre, link, id };
}

it('has the seat seal a flag by hand that the hub committed just before it stopped', async () => {
  const { centre, link, id } = await flagAndStop();
  link.answer('seal-recent', async ({ flagId, secondsAgo }) => {
    const clip = { flagId, start: 100, end: 130, mp4: Buffer.from('plain') };
    link.sendSealedClip(await sealClip(link.assignment?.clipKey ?? '', clip));
    return { sealed: secondsAgo >= 5 };
  });
  travel(5000);
  await centre.restart();
  await eventually(() => expect(centre.hub.records.flags.get(id)?.plainClip).toBeTruthy());
  expect(centre.hub.records.cases.timeline(id).map(({ event }) => event)).not.toContain('clip-lost');
});

it('records the gap, once, when it was away for longer than the seat remembers', async () => {
  const { centre, id } = await flagAndStop();
  const gaps = () => centre.hub.records.cases.timeline(id).filter(({ event }) => event === 'clip-lost');
  travel(60_000);
  await centre.restart();
  await centre.restart();
  expect(gaps()).toHaveLength(1);
});
