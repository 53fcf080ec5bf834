export interface Progress {
  /** `total` is an estimate, where there is one. */
  step(doing: string, done: number, total?: number): void;
  note(line: string): void;
}

/** A terminal redraws one line; a log gets a new line, so it gets few. */
const REDRAW_MS = { terminal: 200, log: 5000 };
const ERASE_LINE = '\r\x1b[K';

export function terminalProgress(stream: NodeJS.WriteStream): Progress & { clear(): void } {
  const interval = stream.isTTY ? REDRAW_MS.terminal : REDRAW_MS.log;
  let drawn = performance.now();
  function clear(): void {
    if (stream.isTTY) stream.write(ERASE_LINE);
  }
  return {
    clear,
    note(line) {
      clear();
      stream.write(`${line}\n`);
    },
    step(doing, done, total) {
      if (performance.now() - drawn < interval) return;
      drawn = performance.now();
      const share = total && total >= done ? ` of ${total} (${Math.floor((100 * done) / total)}%)` : '';
      clear();
      stream.write(`${doing}: frame ${done}${share}${stream.isTTY ? '' : '\n'}`);
    },
  };
}
