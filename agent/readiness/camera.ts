import { rulesSchema } from '../../protocol/rules.ts';
import { DEFAULT_SCREEN } from '../../vision/gaze/screen.ts';
import type { Input } from '../config.ts';
import type { Inference } from '../inference/inference.ts';
import { Supervisor } from '../supervisor.ts';
import { CameraMeter, type CameraReadiness } from './camera-meter.ts';

/** From the first frame: a second for the exposure to settle, and three to measure. */
const WATCH_MS = 4000;
/** From the start, for a camera that gives nothing. */
const PATIENCE_MS = 20_000;

/** Runs an exam's analysis on the camera for a few seconds. `stop` frees the camera at once. */
export async function probeCamera(input: Input, stop?: AbortSignal, inference?: Inference): Promise<CameraReadiness> {
  const meter = new CameraMeter();
  const rules = rulesSchema.parse({});
  let supervisor: Supervisor | undefined;
  let [watching, waiting]: (NodeJS.Timeout | undefined)[] = [];
  await new Promise<unknown>((done) => {
    stop?.addEventListener('abort', done);
    waiting = setTimeout(done, PATIENCE_MS);
    supervisor = new Supervisor({
      inference,
      job: () => ({ type: 'watch', input, rules, screen: DEFAULT_SCREEN, crops: false, baseline: undefined }),
      onReport(report) {
        meter.take(report);
        if (report.type === 'frame' || report.type === 'camera-lost') watching ??= setTimeout(done, WATCH_MS);
      },
      onLoss(message) {
        if (!meter.hasProblem) meter.take({ type: 'problem', message });
        done(null);
      },
    });
  });
  for (const timer of [watching, waiting]) clearTimeout(timer);
  const reading = meter.read();
  await supervisor?.stop();
  return reading;
}
