// Flags over hours of sittings: episodes caught in time, and false flags. `npm run bench -- sittings [drawn|real] [SEED]`
import { DOT_COUNT, dotAt } from '../../agent/kiosk/dots.ts';
import { looks } from '../../rehearsal/looks.ts';
import { Performer } from '../../rehearsal/performer.ts';
import { scriptedSitting } from '../../rehearsal/sitting.ts';
import { calibrate } from '../../vision/gaze/calibration.ts';
import { DEFAULT_SCREEN } from '../../vision/gaze/screen.ts';
import { loadModels } from '../../vision/observer.ts';
import { headSittings, honestVideos, readingSittings, videosWithEpisodes } from './support/assembled.ts';
import { FPS, play, type Sitting } from './support/play.ts';
import { countWithInterval } from './support/statistics.ts';

const [only, seedText = '100', minutesText = '60'] = process.argv.slice(2);
const [seed, seconds] = [Number(seedText), 60 * Number(minutesText)];
const IN_TIME_SECONDS = 5;
/** A look at the keyboard becomes an episode only once it has lasted this long. */
const KEYBOARD_SECONDS = 10;
const FRAMES_A_DOT = 14;

function drawnSitting(look: number, seed: number, honest: boolean): Sitting {
  const script = scriptedSitting({ seed, seconds, honest });
  const performer = new Performer(looks[look % looks.length], script);
  const frameAt = (t) => ({ ...performer.frameAt(t), kind: 'raw' as const, t });
  return {
    name: `${honest ? 'honest' : 'cheating'}, look ${look % looks.length}, seed ${seed}`,
    episodes: script.episodes,
    async prepare(pipeline) {
      const dots = [];
      let t = (-DOT_COUNT * FRAMES_A_DOT) / FPS;
      performer.frameAt(t);
      for (let dot = 0; dot < DOT_COUNT; dot++) {
        const target = dotAt(dot);
        performer.lookAt(target);
        const samples = [];
        for (let frame = 0; frame < FRAMES_A_DOT; frame++, t += 1 / FPS)
          samples.push((await pipeline.sample(frameAt(t))).sample);
        dots.push({ target, samples: samples.filter(Boolean) });
      }
      performer.lookAt(null);
      pipeline.useCalibration(calibrate(dots, DEFAULT_SCREEN));
    },
    *frames() {
      for (let frame = 0; frame < seconds * FPS; frame++) yield frameAt(frame / FPS);
    },
  };
}

const footage = {
  drawn: () => [drawnSitting(seed, seed, false), drawnSitting(seed + 1, seed + 1, true)],
  real: () => [
    ...headSittings({ seed, seconds: seconds / 6, gaps: [10, 25], episodes: [3, 8] }),
    ...videosWithEpisodes(),
    ...readingSittings({ seed, seconds: seconds / 21 }),
    ...honestVideos(),
  ],
};

const overlap = (flag, episode) => flag.start < episode.end + 1 && flag.end > episode.start - 1;
const when = ({ start, end }) => `${start.toFixed(1)} to ${end.toFixed(1)} s`;
const models = await loadModels();

for (const [title, sittingsOf] of Object.entries(footage).filter(([name]) => !only || name === only)) {
  const episodes = [];
  const honest = { hours: 0, flags: 0 };
  const between = { hours: 0, flags: 0 };
  for (const sitting of sittingsOf()) {
    const { frames, flags, grade } = await play(sitting, models);
    console.error(`${sitting.name} (${grade}): ${flags.length} flags`);
    for (const episode of sitting.episodes) {
      const delayOf = (flag) =>
        flag.raised - episode.start - (flag.thresholds.minSeconds === KEYBOARD_SECONDS ? KEYBOARD_SECONDS : 0);
      const inTime = flags.filter((flag) => overlap(flag, episode) && delayOf(flag) <= IN_TIME_SECONDS);
      episodes.push({
        kind: episode.kind ?? 'pose',
        caught: inTime.length > 0,
        named: inTime.some(({ kind }) => kind === (episode.kind ?? kind)),
      });
      if (!episodes.at(-1).named)
        console.error(`  ${inTime[0]?.kind ?? 'missed'}: ${episode.kind ?? 'pose'}, ${when(episode)}`);
    }
    const stray = flags.filter((flag) => !sitting.episodes.some((episode) => overlap(flag, episode)));
    for (const flag of stray) console.error(`  false: ${flag.reason}, ${when(flag)}`);
    const tally = sitting.episodes.length > 0 ? between : honest;
    tally.hours += frames.filter(({ anomalous }) => !anomalous).length / FPS / 3600;
    tally.flags += stray.length;
  }
  const rowOf = (some) => ({
    'flagged within 5 s': countWithInterval(some.filter(({ caught }) => caught).length, some.length),
    'as that kind': some.filter(({ named }) => named).length,
  });
  const kinds = [...new Set(episodes.map(({ kind }) => kind))];
  console.log(`\n${title} footage`);
  console.table({
    ...Object.fromEntries(kinds.map((kind) => [kind, rowOf(episodes.filter((each) => each.kind === kind))])),
    all: rowOf(episodes),
  });
  console.log(
    `False flags: ${honest.flags} in ${honest.hours.toFixed(2)} h of honest sittings, and ${between.flags} in ${between.hours.toFixed(2)} h between episodes.`,
  );
}
