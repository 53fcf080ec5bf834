// The CPU and memory that drawing a scripted sitting takes, in a loop that never yields.
import { looks } from '../../rehearsal/looks.ts';
import { Performer } from '../../rehearsal/performer.ts';
import { scriptedSitting } from '../../rehearsal/sitting.ts';

const FPS = 10;
const ROUND_SECONDS = 120;
const ROUNDS = 5;

const performer = new Performer(looks[0], scriptedSitting({ seed: 1, seconds: ROUNDS * ROUND_SECONDS, honest: false }));
const frames = FPS * ROUND_SECONDS;
const rounds = Array.from({ length: ROUNDS }, (_, round) => {
  const before = process.cpuUsage();
  for (let frame = 0; frame < frames; frame++) performer.frameAt(round * ROUND_SECONDS + frame / FPS);
  const { user, system } = process.cpuUsage(before);
  return {
    'seconds drawn': (round + 1) * ROUND_SECONDS,
    'CPU ms a frame': Number(((user + system) / 1000 / frames).toFixed(2)),
    'resident MB': Math.round(process.memoryUsage.rss() / 2 ** 20),
  };
});
console.table(rounds);
