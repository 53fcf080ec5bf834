import { HubLink } from '../../agent/link/hub-link.ts';
import type { Flag } from '../../protocol/flag.ts';
import { sealClip } from '../../protocol/sealing.ts';

// A seat with no camera: the real link and outbox, sending the flags that the test names.

export type Stage = 'raised' | 'ended' | 'clip';
export interface Order {
  stage: Stage;
  flag: Flag;
}
export type News = { type: 'ready' } | { type: 'receipt'; refused: string | null } | ({ type: 'accepted' } & Order);

const link = new HubLink(JSON.parse(process.argv[2]));
const tell = (news: News) => process.send?.(news);

async function sendClip({ id, start }: Flag) {
  const clip = { flagId: id, start, end: start + 5, mp4: Buffer.alloc(100_000) };
  link.sendSealedClip(await sealClip(link.assignment?.clipKey ?? '', clip));
}

link.once('assignment', () => tell({ type: 'ready' }));
link.on('receipt', ({ refused }) => tell({ type: 'receipt', refused }));
process.on('disconnect', () => process.exit());
process.on('message', async ({ stage, flag }: Order) => {
  if (stage === 'clip') await sendClip(flag);
  else link.sendFlag(stage === 'ended' ? { ...flag, end: flag.start + 1 } : flag);
  tell({ type: 'accepted', stage, flag });
});
