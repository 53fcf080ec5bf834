export interface LogDetails {
  readonly level?: 'info' | 'warning' | 'error';
  /** A fixed word to filter by, where the message's own words may change. */
  readonly event?: string;
}

export type Log = (message: string, details?: LogDetails) => void;

/** One JSON object a line on standard error. A terminal, or the demo that started this process, gets the words alone. */
export function serviceLog(source: { service: 'hub' | 'agent'; seat?: string }): Log {
  if (process.stderr.isTTY || process.channel) return (message) => console.error(message);
  return (message, details) =>
    console.error(JSON.stringify({ time: new Date().toISOString(), level: 'info', ...source, ...details, message }));
}

/** An error may quote a file's name or a value, and either may name a candidate. */
export function describeFault(fault: unknown): string {
  const line = String(fault).replace(/\s+/g, ' ');
  return fault instanceof Error ? line.replace(/(?<![\p{L}\d])["'“].*["'”]/u, '"…"') : line;
}
