// Preloaded into an agent and its worker, it skips each wait for the next frame by putting their clock forward.
import { ChildProcess } from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers/promises';

const realNanoseconds = process.hrtime.bigint;
let skippedSeconds = 0;
process.hrtime.bigint = () => realNanoseconds() + BigInt(Math.round(skippedSeconds * 1e9));
const clock = () => Number(process.env.INVIGIL_CLOCK_ORIGIN) + Number(process.hrtime.bigint()) / 1e9;

function leadTheClock() {
  const [sleep, send] = [timers.setTimeout, process.send.bind(process)];
  const reported = { promise: Promise.resolve() };
  // Only the player of a recording passes a signal.
  timers.setTimeout = async (ms, value, options) => {
    if (!options?.signal) return sleep(ms, value);
    const due = clock() + ms / 1000;
    await reported.promise;
    reported.promise = new Promise((resolve) => (reported.resolve = resolve));
    skippedSeconds += due - clock();
  };
  syncBuiltinESMExports();
  process.send = (report, sent) =>
    send(report, () => {
      sent();
      if (report.type === 'frame') reported.resolve();
    });
}

function followTheClock() {
  const { emit } = ChildProcess.prototype;
  ChildProcess.prototype.emit = function (event, report, ...rest) {
    if (event === 'message' && report.type === 'frame') skippedSeconds += Math.max(0, report.t - clock());
    return emit.call(this, event, report, ...rest);
  };
}

if (process.send) leadTheClock();
else followTheClock();
