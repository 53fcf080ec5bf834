import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import mqtt from 'mqtt';
import type { ProctorAccess } from '../../../../hub/feed/proctor-side.ts';
import type { Action, Wall } from '../../../../protocol/feed-messages.ts';

/** Quicker than anyone could watch the clips. */
const VERDICT_EVERY_MS = 2000;

/** Takes a sitting's whole feed, and claims and dismisses each flag once its clip has come. */
export function openProctor({ mqtt: access }: ProctorAccess, onFlag: (pseudonym: string) => void) {
  const { url, username: invitation, password, topic, caFile } = access;
  const client = mqtt.connect(url, { username: invitation, password, ca: readFileSync(caFile), resubscribe: false });
  const [flags, clips, toReview] = [new Set<string>(), new Set<string>(), [] as string[]];
  const frameAtMs = new Map<string, number>();
  const frames = { count: 0, longestGapMs: 0 };
  let wall: Wall | undefined;
  client.on('error', () => {});
  client.on('connect', () => client.subscribe(topic, { qos: 1 }));
  client.on('message', (topic, payload) => {
    const [kind, first, second, third] = topic.split('/').slice(5);
    if (kind === 'wall') wall = JSON.parse(String(payload));
    if (kind === 'frames') {
      const nowMs = performance.now();
      frames.count++;
      frames.longestGapMs = Math.max(frames.longestGapMs, nowMs - (frameAtMs.get(first) ?? nowMs));
      frameAtMs.set(first, nowMs);
    }
    if (kind === 'flags' && !flags.has(second)) {
      flags.add(second);
      onFlag(first);
    }
    if (kind === 'clips' && second === third && !clips.has(first)) {
      clips.add(first);
      toReview.push(first);
    }
  });
  const requests = topic.replace('/feed/', '/requests/').slice(0, -'/#'.length);
  const ask = (action: Action) =>
    client.publish(requests, JSON.stringify({ id: randomUUID(), invitation, password, ...action }));
  const reviewing = setInterval(() => {
    const flag = toReview.shift();
    if (!flag) return;
    ask({ action: 'claim', flag });
    ask({ action: 'verdict', verdict: 'dismissed', flags: [{ id: flag, seen: null }] });
  }, VERDICT_EVERY_MS);
  return {
    clips,
    monitored: (sinceMs: number) =>
      wall && 1000 * wall.at > sinceMs ? wall.candidates.filter(({ state }) => state === 'monitoring').length : 0,
    /** Since the last call. */
    takeFrames() {
      const seen = { ...frames };
      Object.assign(frames, { count: 0, longestGapMs: 0 });
      frameAtMs.clear();
      return seen;
    },
    close() {
      clearInterval(reviewing);
      client.end(true);
    },
  };
}
