import type { Log } from '../../protocol/log.ts';

/** A refused box tries again every second. */
const quietMs = 10 * 60_000;
/** In that time. It bounds the memory, and what a stranger on the network can write to the log. */
const linesAtMost = 100;

/** Logs each refusal of a box once in ten minutes. */
export function refusalLog(log: Log, nowMs = (): number => performance.now()): (line: string) => void {
  const said = new Set<string>();
  let untilMs = 0;
  return (line) => {
    if (nowMs() >= untilMs) {
      said.clear();
      untilMs = nowMs() + quietMs;
    }
    if (said.has(line) || said.size >= linesAtMost) return;
    said.add(line);
    log(line, { level: 'warning', event: 'box-refused' });
  };
}
