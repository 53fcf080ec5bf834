import { UserError } from '../../protocol/user-error.ts';
import { readOneFrame } from './input.ts';
import type { Job, SendReport, Task } from './messages.ts';

/** An ordinary exit would wait for a read that is stuck on a dead camera. */
function dieWithParent(): void {
  process.kill(process.pid, 'SIGKILL');
}

const send: SendReport = (report) => new Promise((sent) => process.send?.(report, () => sent()));

async function work(job: Job, orders: { task: Task }): Promise<void> {
  try {
    if (job.type === 'watch') await (await import('./watch.ts')).watch(job, () => orders.task, send);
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
  const orders: { task: Task } = { task: { type: 'monitor', seatingGuide: false } };
  process.on('message', (message: Job | Task) => {
    if ('input' in message) void work(message, orders);
    else orders.task = message;
  });
}

process.on('disconnect', dieWithParent);
takeOrders();
