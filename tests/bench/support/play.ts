import { rulesSchema } from '../../../protocol/rules.ts';
import type { RawFrame } from '../../../vision/frame.ts';
import type { ScreenSize } from '../../../vision/gaze/screen.ts';
import type { Models } from '../../../vision/observer.ts';
import { Pipeline } from '../../../vision/pipeline.ts';

export const FPS = 10;

export interface Sitting {
  name: string;
  screen?: ScreenSize;
  /** What should be flagged; `kind` where the footage's labels say. */
  episodes: readonly { kind?: string; start: number; end: number }[];
  /** Calibrates, where the sitting has a calibration. */
  prepare?(pipeline: Pipeline): Promise<void>;
  frames(): AsyncIterable<RawFrame> | Iterable<RawFrame>;
}

/** Runs the seat's pipeline over a sitting. Each flag also says when it was raised. */
export async function play(sitting: Sitting, models: Models, rules = {}) {
  const pipeline = await Pipeline.create({ rules: rulesSchema.parse(rules), screen: sitting.screen, models });
  await sitting.prepare?.(pipeline);
  const frames = [];
  const flags = new Map();
  const note = (changed, t) => {
    for (const flag of changed) flags.set(flag.id, { raised: t, ...flags.get(flag.id), ...flag });
  };
  for await (const frame of sitting.frames()) {
    const { t } = frame;
    const { observation, anomaly, gaze, signals, flags: changed } = await pipeline.process(frame);
    const anomalous = sitting.episodes.some(({ start, end }) => t > start - 1e-6 && t < end - 1e-6);
    frames.push({ t, anomalous, anomaly, gaze, ...signals, found: observation.face !== null });
    note(changed, t);
  }
  note(pipeline.finish(frames.at(-1).t), frames.at(-1).t);
  return { frames, flags: [...flags.values()], grade: pipeline.grade };
}
