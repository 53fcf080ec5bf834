import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { identifyCamera, locateCamera, whilePlugged } from '../../../agent/capture/camera-identity.ts';
import { sourceOf } from '../../../agent/capture/frames.ts';
import { followLive } from '../../../agent/capture/live.ts';
import { keepSight } from '../../../agent/worker/sight.ts';
import { UserError } from '../../../protocol/user-error.ts';
import { scratchPaths } from '../../support/scratch.ts';

const at = scratchPaths();

/** Laid out as Linux does it: each camera has a node for its picture, and the next for its metadata. */
function machine(name: string) {
  const folders = { dev: at(name, 'dev'), sys: at(name, 'sys') };
  for (const folder of Object.values(folders)) mkdirSync(folder, { recursive: true });
  return {
    folders,
    node: (number: number) => at(name, 'dev', `video${number}`),
    plug(number: number, model: string, serial: string) {
      const usb = at(name, 'usb', `port-${number}`);
      mkdirSync(`${usb}/interface`, { recursive: true });
      writeFileSync(`${usb}/serial`, `${serial}\n`);
      for (const index of [0, 1]) {
        const node = `video${number + index}`;
        mkdirSync(at(name, 'sys', node));
        symlinkSync(`${usb}/interface`, at(name, 'sys', node, 'device'));
        writeFileSync(at(name, 'sys', node, 'name'), `${model}\n`);
        writeFileSync(at(name, 'sys', node, 'index'), `${index}\n`);
        writeFileSync(at(name, 'dev', node), '');
      }
    },
    unplug(number: number) {
      for (const folder of Object.values(folders)) {
        for (const index of [0, 1]) rmSync(`${folder}/video${number + index}`, { recursive: true });
      }
    },
  };
}

it('follows a camera to its new number, past its twin and its own metadata, and else takes what has the old one', () => {
  const { folders, plug, unplug, node } = machine('numbers');
  plug(0, 'Webcam', 'first');
  symlinkSync(node(0), at('numbers/by-path'));
  const identity = identifyCamera('0', folders);
  expect(identifyCamera(at('numbers/by-path'), folders)).toBe(identity);
  expect(locateCamera('0', identity, folders)).toBe(node(0));
  unplug(0);
  plug(0, 'Webcam', 'second');
  expect(locateCamera('0', identity, folders)).toBe(node(0));
  plug(9, 'Webcam', 'first');
  for (const device of ['0', at('numbers/by-path')]) expect(locateCamera(device, identity, folders)).toBe(node(9));
  expect(identifyCamera('5', folders)).toBeUndefined();
});

it('lets go of a camera that is pulled out, though its driver says nothing, and opens it under its new number', async () => {
  const { folders, plug, unplug, node } = machine('sight');
  plug(0, 'Webcam', 'only');
  const identity = identifyCamera('0', folders);
  const opened: string[] = [];
  async function open() {
    const path = locateCamera('0', identity, folders);
    if (!identifyCamera(path, folders)) throw new UserError('Camera was not found.');
    opened.push(path);
    async function* oneFrameThenSilence() {
      yield { kind: 'raw', t: 0, width: 1, height: 1, rgb: new Uint8Array(3) } as const;
      await sleep(3_600_000, undefined, { ref: false });
    }
    return whilePlugged(await followLive(sourceOf(oneFrameThenSilence()), 10, 'Camera', 3600), path);
  }
  for await (const sight of keepSight(open)) {
    if (sight.type === 'frame' && opened.length === 2) break;
    if (sight.type === 'frame') unplug(0);
    if (sight.type === 'lost' && sight.problem) plug(2, 'Webcam', 'only');
  }
  expect(opened).toEqual([node(0), node(2)]);
});
