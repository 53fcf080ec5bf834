import { fork } from 'node:child_process';
import { type EventEmitter, once } from 'node:events';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { HubLinkOptions } from '../../agent/link/hub-link.ts';
import type { Flag } from '../../protocol/flag.ts';
import { sampleFlag } from '../support/test-centre.ts';

type Stage = 'raised' | 'ended' | 'clip';
interface Order {
  stage: Stage;
  flag: Flag;
}
type News = { type: 'ready' } | { type: 'receipt'; refused: string | null } | ({ type: 'accepted' } & Order);

const CLIP_EVERY = 5;

/** The hub changes a flag's id and may change its times, so each carries its number as a threshold. */
export const serialOf = ({ thresholds }: { thresholds: Record<string, number> }) => thresholds.minSeconds;

/** Runs the seat's process, and notes what it accepted. Nothing is ever ordered twice, so a loss stays lost. */
export function runSeat(options: HubLinkOptions, moments: EventEmitter) {
  const accepted: Record<Stage, Set<number>> = { raised: new Set(), ended: new Set(), clip: new Set() };
  const refusals: string[] = [];
  let ordered = 0;
  let unanswered = 0;
  let ready = false;
  let child = start();

  function start() {
    const file = join(import.meta.dirname, 'seat-process.js');
    return fork(file, [JSON.stringify(options)], { execArgv: [] }).on('message', hear);
  }

  function order(order: Order) {
    unanswered++;
    child.send(order, () => {});
  }

  function hear(news: News) {
    if (news.type === 'ready') ready = true;
    else if (news.type === 'receipt') {
      if (news.refused) refusals.push(news.refused);
      moments.emit('receipt');
    } else {
      const { stage, flag } = news;
      unanswered--;
      accepted[stage].add(serialOf(flag));
      if (stage === 'raised') order({ stage: 'ended', flag });
      if (stage === 'ended' && serialOf(flag) % CLIP_EVERY === 0) order({ stage: 'clip', flag });
    }
  }

  async function kill() {
    if (child.kill('SIGKILL')) await once(child, 'close');
    [ready, unanswered] = [false, 0];
  }

  onTestFinished(kill);
  return {
    accepted,
    refusals,
    kill,
    isIdle: () => ready && unanswered === 0,
    restart() {
      child = start();
    },
    raise() {
      order({ stage: 'raised', flag: sampleFlag({ start: Date.now() / 1000, thresholds: { minSeconds: ++ordered } }) });
      moments.emit('flag-ordered');
    },
  };
}
