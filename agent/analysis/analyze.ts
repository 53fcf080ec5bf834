import { mkdir, stat, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import type { Report } from '../../protocol/report.ts';
import { type HidingMode, rulesSchema } from '../../protocol/rules.ts';
import { isDoubtfulOpening } from '../../vision/gaze/opening.ts';
import { screenOfDiagonal } from '../../vision/gaze/screen.ts';
import { hidingWarning } from '../../vision/hiding/disclosure.ts';
import type { HiddenJpeg } from '../../vision/hiding/hidden-frame.ts';
import { loadModels } from '../../vision/observer.ts';
import { Pipeline } from '../../vision/pipeline.ts';
import { fileProblem } from '../capture/file-problem.ts';
import { type FrameSource, openSource } from '../capture/frame-source.ts';
import { writeVideo } from '../clips/video-writer.ts';
import { calibrateFromCsv, describeCalibration } from './calibration-images.ts';
import { Findings } from './findings.ts';
import { OUTPUTS, replaceOutputs } from './output-folder.ts';
import type { Progress } from './progress.ts';
import { loadReportPage, signalLimits } from './report.ts';
import { stillOfVideo, stillsOfImages } from './still-names.ts';

export interface AnalysisOptions {
  readonly out: string;
  readonly hide: HidingMode;
  readonly calibration?: string;
  readonly fps: number;
  readonly stills?: boolean;
  readonly screenInches: number;
  readonly paperAllowed?: boolean;
}

export interface AnalysisSummary {
  readonly frames: number;
  readonly flags: number;
  /** The path of report.html. */
  readonly report: string;
}

const DOUBTFUL_OPENING = 'The opening seconds show a look well to one side, so looks that way may go unflagged';
const LEVEL_HEAD = { yaw: 0, pitch: 0, roll: 0 };
const RESULTS = [OUTPUTS.frames, OUTPUTS.flags, OUTPUTS.report];

/** Runs the seat's pipeline over a video or a folder of images, and writes all of the results or none. */
export async function analyze(
  input: string,
  options: AnalysisOptions,
  progress: Progress,
  signal: AbortSignal,
): Promise<AnalysisSummary> {
  const { out, fps, stills } = options;
  const isFolder = (await stat(input).catch(fileProblem(input))).isDirectory();
  const source = await openSource({ kind: isFolder ? 'folder' : 'video', path: input }, { fps });
  const imageStills = stills ? stillsOfImages(source.files ?? []) : [];
  const page = await loadReportPage();
  const findings = new Findings();

  const planned = [...(stills ? imageStills : [OUTPUTS.video]), ...RESULTS];
  await replaceOutputs(out, { input, planned }, async (scratch) => {
    const { pipeline, settings } = await prepare(options, progress, signal);
    const hidden = run(pipeline, source, findings, progress, signal);
    const nameStill = (index: number): string => imageStills[index] ?? stillOfVideo(input, index);
    const stillNames = stills ? await writeStills(scratch, hidden, nameStill) : [];
    if (!stills) await writeVideo(join(scratch, OUTPUTS.video), hidden, fps);
    findings.addFlags(pipeline.finish(findings.lines.length / fps));

    const doubtful = pipeline.baseline && isDoubtfulOpening(pipeline.baseline);
    if (doubtful)
      progress.note(`warning: ${DOUBTFUL_OPENING}. Begin where they face the screen, or give --calibration.`);

    const { lines, flags, signals, faults, files } = findings;
    const report: Report = {
      input: basename(resolve(input)),
      ...settings,
      gazeBasis: doubtful ? `${settings.gazeBasis}. ${DOUBTFUL_OPENING}` : settings.gazeBasis,
      boundary: pipeline.limits.boundary,
      limits: signalLimits(pipeline.limits, pipeline.baseline?.neutral.head ?? LEVEL_HEAD),
      ...{ signals, faults, files, flags, stills: stillNames },
    };
    await writeFile(join(scratch, OUTPUTS.frames), lines.join(''));
    await writeFile(join(scratch, OUTPUTS.flags), `${JSON.stringify(flags, null, 2)}\n`);
    await writeFile(join(scratch, OUTPUTS.report), page(report));
    signal.throwIfAborted();
    return [...(stills ? stillNames : [OUTPUTS.video]), ...RESULTS];
  });
  return { frames: findings.lines.length, flags: findings.flags.length, report: join(out, OUTPUTS.report) };
}

type Settings = Pick<Report, 'fps' | 'hiding' | 'hidingWarning' | 'paperAllowed' | 'gazeBasis' | 'screen'>;

async function prepare(
  { hide: hiding, fps, stills, screenInches, paperAllowed = false, calibration: csv }: AnalysisOptions,
  progress: Progress,
  signal: AbortSignal,
): Promise<{ pipeline: Pipeline; settings: Settings }> {
  const screen = screenOfDiagonal(screenInches);
  const shared = { rules: rulesSchema.parse({ hiding, paperAllowed }), screen, models: await loadModels() };
  const pipeline = await Pipeline.create({ ...shared, stills });
  let gazeBasis = stills ? 'Uncalibrated, against a fixed neutral pose' : 'Uncalibrated, against the opening seconds';
  if (csv !== undefined) {
    const calibration = await calibrateFromCsv(csv, shared, progress, signal);
    pipeline.useCalibration(calibration);
    gazeBasis = describeCalibration(calibration);
    progress.note(`${gazeBasis}.`);
  }
  const risk = hidingWarning(hiding);
  const warning = risk && `${risk} In this analysis that goes for every frame, flagged or not.`;
  if (warning) progress.note(`warning: ${warning}`);
  return { pipeline, settings: { fps, hiding, hidingWarning: warning, paperAllowed, gazeBasis, screen } };
}

async function* run(
  pipeline: Pipeline,
  source: FrameSource,
  findings: Findings,
  progress: Progress,
  signal: AbortSignal,
): AsyncGenerator<HiddenJpeg> {
  for await (const frame of source) {
    signal.throwIfAborted();
    const result = await pipeline.process(frame);
    frame.giveBack?.();
    findings.add(frame, result);
    progress.step('Analysing', findings.lines.length, source.expectedFrames);
    yield result.recorded;
  }
}

async function writeStills(
  folder: string,
  frames: AsyncIterable<HiddenJpeg>,
  nameStill: (index: number) => string,
): Promise<string[]> {
  await mkdir(join(folder, OUTPUTS.stills));
  const names: string[] = [];
  for await (const { jpeg } of frames) {
    const name = nameStill(names.length);
    await writeFile(join(folder, name), jpeg);
    names.push(name);
  }
  return names;
}
