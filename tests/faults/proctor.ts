import { randomUUID } from 'node:crypto';
import type { EventEmitter } from 'node:events';
import type { IClientOptions } from 'mqtt';
import { onTestFinished } from 'vitest';
import type { ProctorAccess } from '../../hub/feed/proctor-side.ts';
import { type Action, type FeedFlag, type Reply, type Verdict, verdictSchema } from '../../protocol/feed-messages.ts';
import { openDesk } from '../support/proctor-desk.ts';
import { serialOf } from './seat.ts';

const ASK_AGAIN_MS = 500;
const SECOND_THOUGHTS_EVERY = 4;

/** Reviews each flag, and sometimes changes the verdict. It repeats a request until it is answered, and never after. */
export async function runProctor(
  access: ProctorAccess,
  login: IClientOptions & { url: string },
  moments: EventEmitter,
) {
  const desk = await openDesk(access, { ...login, reconnectPeriod: 200, queueQoSZero: false });
  const flags = new Map<string, FeedFlag>();
  /** By the flag's id, in the order in which the hub accepted them. */
  const verdicts = new Map<string, Verdict[]>();
  const awaited = new Map<string, { action: Action; sentMs: number; onAccepted(): void }>();
  const tally = { byHand: 0, repeats: 0, refusals: [] as string[] };

  function ask(action: Action, onAccepted: () => void) {
    const id = randomUUID();
    awaited.set(id, { action, sentMs: performance.now(), onAccepted });
    desk.send(action, id);
    moments.emit('request-sent');
  }

  function review(flag: FeedFlag, given: Verdict[]) {
    const verdict = verdictSchema.options[(serialOf(flag) + given.length) % verdictSchema.options.length];
    ask({ action: 'verdict', verdict, flags: [{ id: flag.id, seen: given.at(-1) ?? null }] }, () => {
      verdicts.set(flag.id, [...given, verdict]);
      if (given.length === 0 && serialOf(flag) % SECOND_THOUGHTS_EVERY === 0) review(flag, [verdict]);
    });
  }

  function see(flag: FeedFlag) {
    const known = flags.get(flag.id);
    if (known && known.revision >= flag.revision) return;
    flags.set(flag.id, flag);
    if (!known && flag.kind !== 'manual') review(flag, []);
    moments.emit('flag-seen');
  }

  function hear({ id, refused }: Reply) {
    const request = awaited.get(id);
    awaited.delete(id);
    if (refused) tally.refusals.push(refused);
    else request?.onAccepted();
  }

  desk.client.on('message', (topic, payload) => {
    desk.messages.length = 0;
    if (topic.includes('/flags/')) see(JSON.parse(String(payload)));
    if (topic.includes('/replies/')) hear(JSON.parse(String(payload)));
  });
  const repeating = setInterval(() => {
    for (const [id, request] of awaited) {
      if (!desk.client.connected || performance.now() - request.sentMs < ASK_AGAIN_MS) continue;
      request.sentMs = performance.now();
      tally.repeats++;
      desk.send(request.action, id);
    }
  }, 100);
  onTestFinished(() => clearInterval(repeating));
  return {
    flags,
    verdicts,
    tally,
    awaited,
    flagByHand: (pseudonym: string) => ask({ action: 'flag', pseudonym }, () => tally.byHand++),
  };
}
