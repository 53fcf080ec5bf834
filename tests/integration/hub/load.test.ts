import sharp from 'sharp';
import { expect, it, onTestFinished } from 'vitest';
import { newKeyPair } from '../../../hub/vault/keyring.ts';
import { seal } from '../../../protocol/sealing.ts';
import { openHub } from '../../bench/support/load/hub-under-load.ts';
import type { Recording } from '../../bench/support/load/recording.ts';
import { startScenario } from '../../bench/support/load/scenario.ts';
import { people, photoOf } from '../../support/check-in-centre.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { avatarFrame, sampleFlag, sampleMp4 } from '../../support/test-centre.ts';

/** In place of half a minute of a real agent. */
async function madeUpRecording(): Promise<Recording> {
  const [{ jpeg }, flag] = [avatarFrame(), sampleFlag()];
  const span = { flagId: flag.id, start: flag.start - 1, end: flag.start + 1 };
  const sealed = await seal((await newKeyPair()).publicKey, Buffer.from('Plain video'));
  return {
    flag,
    frames: [jpeg],
    smallFrames: [await sharp(jpeg).resize(160, 120).toBuffer()],
    clips: [
      { header: { ...span, mode: 'avatar' }, body: sampleMp4() },
      { header: { ...span, mode: 'plain' }, body: sealed },
    ],
    firstCrops: [await photoOf(people.ada, 1)],
    laterCrops: [await photoOf(people.ada, 2), await photoOf(people.ada, 3)],
  };
}

it('takes a check-in, all seats reconnecting and all flagging at once, and loses or doubles nothing', async () => {
  const places = { folder: scratchFolder(), seatsFolder: scratchFolder(), pinning: [] };
  const plan = { seats: 5, arrivals: 1, flagsASeatHour: 0, flagMs: 0, recording: await madeUpRecording() };
  const scenario = await startScenario({ ...places, ...plan }, openHub);
  onTestFinished(scenario.close);
  expect(await scenario.checkIns(0)).toMatchObject({ 'check-ins answered': 1 });
  await scenario.reconnect();
  expect(await scenario.storm()).toMatchObject({ flags: 5 });
  expect(await scenario.reckon()).toEqual({
    ...{ raised: 5, doubled: 0, refused: [], faults: [] },
    ...{ stored: { flags: 5, clips: 10, rechecks: 5 }, clipsSeen: 5 },
  });
});
