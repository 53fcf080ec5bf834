import { once } from 'node:events';
import { reportToSystemd } from './systemd.ts';

/** A command that cannot wind up in this long has hung, and whoever stopped it is waiting. */
const STOP_SECONDS = 30;

export interface Service {
  stop(): Promise<void>;
}

/** Runs a service until Ctrl-C, a request to terminate, or the death of a parent that forked this process. */
export async function untilStopped(start: (signal: AbortSignal) => Promise<Service>): Promise<void> {
  const stopping = new AbortController();
  const stopped = once(stopping.signal, 'abort');
  // The handlers stay, because npm passes on a Ctrl-C that the terminal has delivered already.
  for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'disconnect']) process.on(event, () => stopping.abort());
  if (process.connected === false) stopping.abort();
  process.channel?.unref();
  // With the terminal or parent gone the log has no reader, which must not cut the winding up short.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  void stopped.then(() => setTimeout(() => process.exit(1), STOP_SECONDS * 1000).unref());

  let service: Service | undefined;
  try {
    service = await start(stopping.signal);
    reportToSystemd();
    await stopped;
  } catch (error) {
    if (error !== stopping.signal.reason) throw error;
  } finally {
    await service?.stop();
  }
}
