import { readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { expect, it, vi } from 'vitest';
import { hostsOf, RunFiles, readStanding, type SeatNow } from '../../../agent/run-files.ts';
import { describeFault } from '../../../protocol/log.ts';
import { scratchPaths } from '../../support/scratch.ts';

const at = scratchPaths();
const site = { url: 'https://Exam.example.edu.:8443/quiz?id=1', hosts: ['login.example.edu', 'exam.example.edu'] };
const empty: SeatNow = {
  ...{ version: '1', connected: true, busy: false, clockSeconds: 0, providerProblem: null },
  ...{ attempt: null, site: null, isKnown: true, showsFarewell: false },
};
const seated = (attempt: string) => ({ ...empty, busy: true, attempt, site });

it('lists plain host names only', () => {
  expect(hostsOf(site)).toEqual(['exam.example.edu', 'login.example.edu']);
  for (const url of ['https://*/', 'https://a"b/', 'http://[::1]/']) expect(hostsOf({ url, hosts: [] })).toEqual([]);
});

it('signals each candidate leaving once, after their farewell, and never for a restart', () => {
  const start = () => new RunFiles(at('seat'), expect.unreachable);
  const mark = () => readFileSync(at('seat/candidates-finished'), 'utf8');
  let files = start();
  files.update(empty);
  const signals = (now: SeatNow) => {
    const before = mark();
    files.update(now);
    return mark() !== before;
  };
  expect([empty, seated('first'), seated('first')].map(signals)).toEqual([false, false, false]);
  const { ino } = statSync(at('seat/hosts'));
  files = start();
  expect([{ ...empty, isKnown: false }, seated('first')].map(signals)).toEqual([false, false]);
  expect(statSync(at('seat/hosts')).ino).toBe(ino);
  expect([{ ...empty, showsFarewell: true }, empty, empty].map(signals)).toEqual([false, true, false]);
  expect(readFileSync(at('seat/hosts'), 'utf8')).toBe('');
  expect([seated('second'), seated('third')].map(signals)).toEqual([false, true]);
  // They left while the agent was down.
  files = start();
  expect([empty, empty].map(signals)).toEqual([true, false]);
});

it('shows a silent agent as stopped, and survives a folder that it cannot write', () => {
  new RunFiles(at('silent'), expect.unreachable).update(seated('first'));
  expect(readStanding(at('silent'))).toMatchObject({ running: true, connected: true, busy: true });
  utimesSync(at('silent/status.json'), 1, 1);
  expect(readStanding(at('silent'))).toMatchObject({ running: false, connected: false, busy: true });
  writeFileSync(at('file'), '');
  const onProblem = vi.fn();
  const files = new RunFiles(at('file/run'), onProblem);
  for (const now of [empty, empty]) files.update(now);
  expect(onProblem.mock.calls).toEqual([[expect.stringContaining('"runDirectory"')]]);
});

it('logs a fault without what it quotes', () => {
  const thrown = (work: () => unknown) => {
    try {
      return work();
    } catch (error) {
      return describeFault(error);
    }
  };
  expect(thrown(() => readFileSync(at("20270142 O'Neill.jpg")))).toBe(
    'Error: ENOENT: no such file or directory, open "…"',
  );
  expect(thrown(() => JSON.parse('{"name": Zoë}'))).not.toContain('Zo');
  expect(describeFault(new Error("the hub's disk\nand the seat's"))).toBe("Error: the hub's disk and the seat's");
});
