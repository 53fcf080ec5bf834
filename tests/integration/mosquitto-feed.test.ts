import { execFile, spawn } from 'node:child_process';
import { promisify } from 'node:util';
import sharp from 'sharp';
import { expect, it, onTestFinished } from 'vitest';
import { feedFlagSchema, wallSchema } from '../../protocol/feed-messages.ts';
import { clipOf, openCentre, sampleFlag, sampleMp4 } from '../support/test-centre.ts';
import { eventually } from '../support/waiting.ts';

it("lets Mosquitto's own clients do a proctor's whole job", async () => {
  const centre = await openCentre();
  const { link, attempt, keepSending, delivered } = await centre.seat();
  keepSending();
  const flag = sampleFlag();
  link.sendFlag(flag);
  link.sendClip(clipOf(flag, sampleMp4()));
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

  const requests = topic.replace('/feed/', '/requests/').replace('/#', '');
  const ask = (request: object) => {
    const message = JSON.stringify({ invitation: username, password, ...request });
    return promisify(execFile)('mosquitto_pub', [...login, '-t', requests, '-q', '1', '-m', message]);
  };
  const { id } = JSON.parse(`${payloads('flags/')[0]}`);
  await ask({ id: 'first', action: 'clip', flag: id });
  await eventually(() => expect(String(payloads(`clips/${id}/1/`)[0].subarray(4, 8))).toBe('ftyp'));
  await ask({ id: 'second', action: 'verdict', verdict: 'confirmed', flags: [{ id, seen: null }] });
  await eventually(() => expect(`${payloads('replies/second')}`).toBe('{"id":"second","refused":null}'));
  await eventually(() => expect(`${payloads(`flags/${attempt.pseudonym}/${id}`).at(-1)}`).toContain('"confirmed"'));
});
