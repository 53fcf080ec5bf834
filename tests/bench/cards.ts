import { readdirSync, readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { GlobalFonts } from '@napi-rs/canvas';
import sharp from 'sharp';
import { openVideo } from '../../agent/capture/video.ts';
import { ownerOf } from '../../cli/read-card.ts';
import { RosterMatcher } from '../../hub/roster/matcher.ts';
import type { CardReading } from '../../protocol/card-reading.ts';
import { CardReader } from '../../vision/card/card-reader.ts';
import type { Picture } from '../../vision/frame.ts';
import { mean, quantile } from '../../vision/statistics.ts';
import { dataPath, hasData } from '../support/data.ts';
import { benchScene, classOf600, sceneSets } from './support/card-scenes.ts';

const { values: options } = parseArgs({
  options: {
    set: { type: 'string', default: 'held-out' },
    scenes: { type: 'string', default: '100' },
    size: { type: 'string', multiple: true, default: ['1280x720', '640x480'] },
    fonts: { type: 'string' },
  },
});
const set = sceneSets[options.set];
if (options.fonts) GlobalFonts.loadFontsFromDir(options.fonts);
const missing = set.fonts.filter((font) => !GlobalFonts.has(font));
if (missing.length > 0) throw new Error(`Install ${missing.join(', ')}, or name their folder with --fonts.`);

const cpuMs = (): number => (process.cpuUsage().user + process.cpuUsage().system) / 1000;

async function decoded(bytes: Buffer): Promise<Picture> {
  const { data, info } = await sharp(bytes).raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, rgb: data };
}

async function firstFrame(video: string): Promise<Picture> {
  for await (const frame of await openVideo(dataPath('videos', video), 1)) return frame;
  throw new Error(`${video} has no frames.`);
}

const reader = await CardReader.open();
const backgrounds = hasData ? await Promise.all(readdirSync(dataPath('videos')).map(firstFrame)) : [];
const everyone = new RosterMatcher(classOf600);
const numbersOnly = new RosterMatcher(classOf600.map((candidate) => ({ ...candidate, name: '' })));

for (const size of options.size) {
  const results = [];
  for (let index = 0; index < Number(options.scenes); index++) {
    const { jpeg, owner, scene } = await benchScene(set, index, size.split('x').map(Number), backgrounds);
    const frame = await decoded(jpeg);
    const start = cpuMs();
    const readings: CardReading[] = [];
    let ms: number | undefined;
    for await (const reading of reader.look(frame).readings()) {
      readings.push(reading);
      if (ms === undefined && everyone.matchCard(readings)) ms = cpuMs() - start;
    }
    const fullMs = cpuMs() - start;
    const firstAnswer = (matcher: RosterMatcher): 'right' | 'wrong' | 'null' => {
      const found = readings.map((_, last) => matcher.matchCard(readings.slice(0, last + 1))).find(Boolean);
      return !found ? 'null' : found.studentId === owner.studentId ? 'right' : 'wrong';
    };
    const answers = {
      'on the roster': firstAnswer(everyone),
      'roster without names': firstAnswer(numbersOnly),
      'not on the roster': firstAnswer(new RosterMatcher(classOf600.filter((other) => other !== owner))),
    };
    const progress = [
      index,
      scene.layout,
      scene.font,
      Math.round(scene.share * scene.width),
      ...Object.values(answers),
    ];
    console.error([...progress, (ms ?? fullMs).toFixed(0), fullMs.toFixed(0)].join('\t'));
    results.push({ answers, ms: ms ?? fullMs, fullMs, pixels: scene.share * scene.width });
  }
  console.log(`\n${size}, ${options.set} scenes`);
  for (const [from, to] of [
    [0, 161],
    [161, 320],
    [320, 9999],
  ]) {
    const band = results.filter(({ pixels }) => pixels >= from && pixels < to);
    for (const roster of band.length > 0
      ? (Object.keys(band[0].answers) as (keyof (typeof band)[0]['answers'])[])
      : []) {
      const count = (answer: string): number => band.filter(({ answers }) => answers[roster] === answer).length;
      console.log(
        `  cards from ${from} px wide, ${roster}: ${count('right')} right, ${count('wrong')} wrong of ${band.length}`,
      );
    }
  }
  for (const [label, times] of [
    ['to an answer', results.map(({ ms }) => ms)],
    ['for every attempt', results.map(({ fullMs }) => fullMs)],
  ] as const) {
    console.log(
      `  CPU ms ${label}: mean ${mean(times).toFixed(0)}, 95th percentile ${quantile(times, 0.95).toFixed(0)}`,
    );
  }
}

if (hasData) {
  const truth: Record<string, Record<string, string>> = JSON.parse(
    readFileSync(dataPath('cards', 'truth.json'), 'utf8'),
  );
  for (const [file, fields] of Object.entries(truth)) {
    const frame = await decoded(readFileSync(dataPath('cards', file)));
    for (const studentId of [fields.number, fields.id_number]) {
      const neighbours = [...'0123456789'].map((digit) => studentId.replace(/\d(?=\D*$)/, digit));
      for (const name of [`${fields.name} ${fields.surname}`, '']) {
        const roster = neighbours.map((id) => ({ studentId: id, name: id === studentId ? name : '' }));
        const start = cpuMs();
        const found = await ownerOf(reader.look(frame), new RosterMatcher(roster));
        const ms = (cpuMs() - start).toFixed(0);
        console.log(
          `${file} ${studentId} ${name ? 'with' : 'without'} the name: ${found?.studentId ?? null}, ${ms} ms`,
        );
      }
    }
  }
}
await reader.close();
