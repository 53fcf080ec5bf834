import { spawn } from 'node:child_process';
import sharp from 'sharp';
import { expect, it, onTestFinished } from 'vitest';
import { feedFlagSchema, wallSchema } from '../../protocol/feed-messages.ts';
import { eventually, openCentre, sampleFlag } from '../support/test-centre.ts';

it("gives mosquitto_sub the wall, frames, earlier flags and new flags on a proctor's credentials", async () => {
  const centre = await openCentre();
  const { link, attempt, keepSending, delivered } = await centre.seat();
  keepSending();
  link.sendFlag(sampleFlag());
  await delivered();

  const { host, port, username, password, caFile, topic } = centre.invitation.mqtt;
  const login = ['-h', host, '-p', String(port), '--cafile', caFile, '-u', username, '-P', password];
  const subscriber = spawn('mosquitto_sub', [...login, '-t', topic, '-q', '1', '-F', '%t %x']);
  onTestFinished(() => void subscriber.kill());
  let output = '';
  subscriber.stdout.on('data', (chunk) => (output += chunk));
  const payloads = (path: string) =>
    output
      .split('\n')
      .slice(0, -1)
      .filter((line) => line.startsWith(topic.replace('#', path)))
      .map((line) => Buffer.from(line.split(' ')[1], 'hex'));
  const kinds = () => [
    ...new Set(payloads(`flags/${attempt.pseudonym}/`).map((json) => feedFlagSchema.parse(JSON.parse(`${json}`)).kind)),
  ];

  await eventually(() => expect(kinds()).toEqual(['gaze-off-screen']));
  link.sendFlag(sampleFlag({ kind: 'phone' }));
  await eventually(() => expect(kinds()).toEqual(['gaze-off-screen', 'phone']));
  const { info } = await eventually(() =>
    sharp(payloads(`frames/${attempt.pseudonym}`)[0])
      .raw()
      .toBuffer({ resolveWithObject: true }),
  );
  expect(info).toMatchObject({ width: 320, height: 240 });
  await eventually(() =>
    expect(wallSchema.parse(JSON.parse(`${payloads('wall').at(-1)}`)).candidates).toEqual([
      { pseudonym: attempt.pseudonym, state: 'monitoring', cause: null, calibration: 'good' },
    ]),
  );
});
