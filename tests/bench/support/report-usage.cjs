// Loaded into every Node process of a timed command. Sampling would miss most of a short one.
process.on('exit', () => {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  const line = `${process.pid} ${(userCPUTime + systemCPUTime) / 1000} ${maxRSS / 1024}\n`;
  require('node:fs').appendFileSync(process.env.INVIGIL_BENCH_USAGE, line);
});
