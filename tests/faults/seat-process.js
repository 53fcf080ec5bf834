import { HubLink } from '../../dist/agent/link/hub-link.js';
import { sealClip } from '../../dist/protocol/sealing.js';

// A seat with no camera: the real link and outbox, sending the flags that the test names.
// It starts dozens of times, and a TypeScript loader would double the cost of that.

const link = new HubLink(JSON.parse(process.argv[2]));

async function sendClip({ id, start }) {
  const clip = { flagId: id, start, end: start + 5, mp4: Buffer.alloc(100_000) };
  link.sendSealedClip(await sealClip(link.assignment.clipKey, clip));
}

link.once('assignment', () => process.send({ type: 'ready' }));
link.on('receipt', ({ refused }) => process.send({ type: 'receipt', refused }));
process.on('disconnect', () => process.exit());
process.on('message', async ({ stage, flag }) => {
  if (stage === 'clip') await sendClip(flag);
  else link.sendFlag(stage === 'ended' ? { ...flag, end: flag.start + 1 } : flag);
  process.send({ type: 'accepted', stage, flag });
});
