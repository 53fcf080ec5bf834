import { randomBytes } from 'node:crypto';
import { createCanvas } from '@napi-rs/canvas';
import { onTestFinished } from 'vitest';
import type { FeedSettings } from '../../../hub/feed/port.ts';
import { openFeedSide } from '../../support/feed-side.ts';
import { openDesk } from '../../support/proctor-desk.ts';
import type { openRelay } from '../../support/relay.ts';

export type Relay = Awaited<ReturnType<typeof openRelay>>;

/** A centre on its own broker or, given one, on a relay. */
export async function openSide(relay?: Relay, settings: FeedSettings = {}, pagesDirectory?: string) {
  const id = randomBytes(8).toString('hex');
  const uplink = await relay?.addHub(id);
  const centre = await openFeedSide({ centre: id, pagesDirectory, settings: { ...settings, uplink } });
  onTestFinished(() => centre.close());
  return Object.assign(centre, {
    uplink,
    async proctor(sitting?: string) {
      const access = centre.invite(sitting);
      const login = await relay?.addProctor(access);
      return { ...(await openDesk(access, login)), access, again: () => openDesk(access, login) };
    },
  });
}

/** A live frame of some 7 kB, different for each `shift`. */
export function picture(shift = 0) {
  const canvas = createCanvas(320, 240);
  const context = canvas.getContext('2d');
  for (let ring = 12; ring > 0; ring--) {
    context.fillStyle = ring % 2 ? '#345' : '#9ab';
    context.beginPath();
    context.arc(160 + shift, 120, ring * 9, 0, 7);
    context.fill();
  }
  return canvas.encodeSync('jpeg', 50);
}
