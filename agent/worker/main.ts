import { UserError } from '../../protocol/user-error.ts';
import { readOneFrame } from './input.ts';
import type { Job, Orders, SendReport } from './messages.ts';

/** An ordinary exit would wait for a read that is stuck on a dead camera. */
function dieWithParent(): void {
  process.kill(process.pid, 'SIGKILL');
}

const send: SendReport = (report) => new Promise((sent) => process.send?.(report, () => sent()));

async function work(job: Job, orders: Orders): Promise<void> {
  try {
    if (job.type === 'watch') await (await import('./watch.ts')).watch(job, orders, send);
    else if (job.type === 'check') await readOneFrame(job.input);
    else await (await import('./check-in.ts')).checkIn(job.input, () => orders.task, send);
    process.exit(0);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    await send({ type: 'problem', message: error.message });
    process.exit(1);
  }
}

function takeOrders(): void {
  const orders: Orders = { task: { type: 'monitor', seatingGuide: false }, smallFrames: false };
  process.on('message', (message: Job | Partial<Orders>) => {
    if ('input' in message) void work(message, orders);
    else Object.assign(orders, message);
  });
}

process.on('disconnect', dieWithParent);
takeOrders();
