import { readFile, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { problemAt } from '../../protocol/table.ts';
import { UserError } from '../../protocol/user-error.ts';
import { type Calibration, calibrate } from '../../vision/gaze/calibration.ts';
import type { GazeSample } from '../../vision/gaze/sample.ts';
import type { ScreenSize } from '../../vision/gaze/screen.ts';
import type { Point } from '../../vision/geometry.ts';
import { Pipeline, type PipelineOptions } from '../../vision/pipeline.ts';
import { fileProblem, quoted } from '../capture/file-problem.ts';
import { readImage } from '../capture/image.ts';
import { dotKey, parseCalibrationCsv } from './calibration-csv.ts';
import type { Progress } from './progress.ts';

/** Ten thousand rows fit in this; a larger file is something else, given by mistake. */
const CSV_BYTES_AT_MOST = 2 ** 20;

/** Calibrates on the images that a CSV lists. */
export async function calibrateFromCsv(
  csv: string,
  options: PipelineOptions & { screen: ScreenSize },
  progress: Progress,
  signal: AbortSignal,
): Promise<Calibration> {
  if ((await stat(csv).catch(fileProblem(csv))).size > CSV_BYTES_AT_MOST) {
    throw new UserError(`${quoted(csv)} is over 1 MB, too large for a calibration. Give the CSV of file,x,y.`);
  }
  const rows = parseCalibrationCsv(await readFile(csv).catch(fileProblem(csv)), csv);
  // A pipeline of its own, so that no track or clock carries over between these images or into the input.
  const pipeline = await Pipeline.create({ ...options, stills: true });
  const dots = new Map<string, { target: Point; samples: GazeSample[] }>();
  let faceless = 0;

  for (const [index, { line, file, target }] of rows.entries()) {
    signal.throwIfAborted();
    const picture = await readImage(resolve(dirname(csv), file)).catch((error: unknown) => {
      throw error instanceof UserError ? problemAt(csv, line, error.message) : error;
    });
    const { sample } = await pipeline.sample({ kind: 'raw', t: index, ...picture });
    const key = dotKey(target);
    const dot = dots.get(key) ?? { target, samples: [] };
    dots.set(key, dot);
    if (sample) dot.samples.push(sample);
    else faceless++;
    progress.step('Calibrating', index + 1, rows.length);
  }

  if (faceless === rows.length) {
    throw new UserError(`No image in ${quoted(csv)} shows a face. List the camera's frames from the calibration.`);
  }
  if (faceless > 0) progress.note(`warning: ${faceless} of ${rows.length} calibration images show no face.`);
  return calibrate([...dots.values()], options.screen);
}

export function describeCalibration({ grade, errorCm }: Calibration): string {
  const error = Number.isFinite(errorCm) ? `${errorCm.toFixed(1)} cm held-out error` : 'too few usable points';
  return `Calibration ${grade} (${error})${grade === 'poor' ? ', so head pose alone is judged' : ''}`;
}
