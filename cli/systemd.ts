import { execFile } from 'node:child_process';

/** Two pings may be lost before the watchdog acts. */
const PINGS_PER_PERIOD = 3;

/** Node has no Unix datagram socket, so systemd's own program does the sending. The unit needs NotifyAccess=all. */
function notify(state: string): void {
  execFile('systemd-notify', [state], (error) => {
    if (error) console.error(`Could not tell systemd ${state}: ${error.message.replace(/\s+/g, ' ')}`);
  });
}

/** Tells systemd, if it started this process, that it is ready, and from then on that its event loop still turns. */
export function reportToSystemd(): void {
  if (!process.env.NOTIFY_SOCKET) return;
  notify('READY=1');
  const periodMs = Number(process.env.WATCHDOG_USEC) / 1000;
  if (periodMs > 0) setInterval(notify, periodMs / PINGS_PER_PERIOD, 'WATCHDOG=1').unref();
}
