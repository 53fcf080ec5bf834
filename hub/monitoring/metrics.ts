import { Counter, Gauge, Registry } from 'prom-client';
import { VERSION } from '../../provisioning/version.ts';
import { isBusy, type Monitored } from './health.ts';

function tally(names: readonly string[], always: readonly string[] = []): Record<string, number> {
  const counts = Object.fromEntries(always.map((name) => [name, 0]));
  for (const name of names) counts[name] = (counts[name] ?? 0) + 1;
  return counts;
}

/** Read afresh for each scrape. No label names a seat, a sitting or a person, so no series follows a candidate. */
export function metricsOf(hub: Monitored): Registry {
  const registry = new Registry();
  const describe = (name: string, help: string) => ({ name: `invigil_${name}`, help, registers: [registry] });
  const gauge = (name: string, help: string, value: number | boolean): void =>
    new Gauge(describe(name, help)).set(Number(value));
  const gauges = (name: string, help: string, label: string, values: Record<string, number>): void => {
    const series = new Gauge({ ...describe(name, help), labelNames: [label] });
    for (const [key, value] of Object.entries(values)) series.labels(key).set(value);
  };

  const { disk, feed } = hub.health();
  const boxes = hub.records.boxes.all().filter(({ revoked }) => !revoked);
  const links = boxes.map(({ seat }) => (hub.seats.isConnected(seat) ? 'connected' : 'offline'));
  const states = hub.attempts().map(({ presence }) => presence.state);
  const ends = {
    ...hub.certificates,
    ...(boxes.length > 0 && { box: Math.min(...boxes.map((box) => box.expiresMs)) }),
  };
  const endSeconds = Object.fromEntries(Object.entries(ends).map(([of, ms]) => [of, ms / 1000]));
  const { user, system } = process.cpuUsage();

  gauges('build_info', "The hub's version.", 'version', { [VERSION]: 1 });
  gauge('busy', 'Whether anyone is seated or a box is open for check-in.', isBusy(hub.records));
  gauges('boxes', 'Enrolled boxes.', 'state', tally(links, ['connected', 'offline']));
  gauges('candidates', 'Seated candidates.', 'state', tally(states, ['monitoring', 'not-monitored']));
  gauge('seats_gpu_failed', 'Taken seats whose GPU has failed.', hub.gpuFailures.count);
  gauges('cases', 'Cases.', 'state', { review: 0, referred: 0, ...hub.records.cases.counts() });
  gauge('disk_free_bytes', "Free space in the hub's folder.", disk.freeBytes);
  gauge('feed_connected', "Whether the proctors' broker can be reached.", feed.connected);
  gauge('feed_waiting', 'Flags and clips that wait for that broker.', feed.waiting);
  gauges('certificate_expiry_timestamp_seconds', "When a listener's, or the first box's, ends.", 'of', endSeconds);
  gauge('resident_memory_bytes', "Of the hub's main process.", process.memoryUsage.rss());
  gauge('start_time_seconds', 'When the hub started.', Math.round(performance.timeOrigin / 1000));
  new Counter(describe('cpu_seconds_total', "Of the hub's main process.")).inc((user + system) / 1e6);
  new Counter(describe('faults_total', 'Faults that the hub has logged and survived.')).inc(hub.faults());
  return registry;
}
