import { constants } from 'node:os';
import { Command, InvalidArgumentError, Option } from 'commander';
import type { AnalysisOptions } from '../agent/analysis/analyze.ts';

function numberBetween(lowest: number, highest: number): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (value >= lowest && value <= highest) return value;
    throw new InvalidArgumentError(`Give a number from ${lowest} to ${highest}.`);
  };
}

export const analyzeCommand = new Command('analyze')
  .description("run the seat's pipeline on a video, or on a folder of images in name order")
  .argument('<input>', 'a video file or a folder of images')
  .requiredOption('--out <dir>', 'the folder for hidden.mp4, frames.jsonl, flags.json and report.html')
  .addOption(
    new Option('--hide <mode>', 'how the face is hidden').choices(['avatar', 'mask', 'blur']).default('avatar'),
  )
  .option(
    '--calibration <csv>',
    "columns file,x,y: an image and the point looked at, 0 to 1 from the screen's top left",
  )
  .option('--fps <n>', 'frames analysed per second; a folder is taken to be at this rate', numberBetween(0.01, 240), 10)
  .option('--stills', 'treat each image alone, and write hidden/<name>.jpg in place of hidden.mp4')
  .option('--screen-inches <n>', "the diagonal of the candidate's 16:9 screen", numberBetween(5, 100), 14)
  .option('--paper-allowed', 'raise no flag for looking at the desk or showing a book')
  .action(async (input: string, options: AnalysisOptions) => {
    const stopping = new AbortController();
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
      process.on(signal, () => {
        process.exitCode = 128 + constants.signals[signal];
        stopping.abort();
      });
    }
    const { analyze } = await import('../agent/analysis/analyze.ts');
    const { terminalProgress } = await import('../agent/analysis/progress.ts');
    const progress = terminalProgress(process.stderr);
    try {
      const { frames, flags, report } = await analyze(input, options, progress, stopping.signal);
      process.exitCode = 0;
      progress.note(`Frames analysed: ${frames}. Flags: ${flags}. Report:`);
      console.log(report);
    } catch (error) {
      if (!stopping.signal.aborted) throw error;
      progress.note('Stopped. Nothing was written.');
    } finally {
      progress.clear();
    }
  });
