import { readFile } from 'node:fs/promises';
import { Command } from 'commander';
import { fileProblem, quoted } from '../agent/capture/file-problem.ts';
import type { Candidate } from '../hub/roster/candidate.ts';
import type { RosterMatcher } from '../hub/roster/matcher.ts';
import type { CardReading } from '../protocol/card-reading.ts';
import { UserError } from '../protocol/user-error.ts';
import type { CardReader, CardView } from '../vision/card/card-reader.ts';
import type { Picture } from '../vision/frame.ts';
import { ID_COLUMN_OPTION, openRoster } from './roster.ts';

/** A full-HD frame is read as it is; a phone's photo has pixels to spare, and each costs time. */
const LONG_SIDE_PIXELS = 1920;

/** Each reader recognises on a thread of its own, takes 60 MB, and starts in the time of one card. */
const READERS = { atMost: 4, itemsEach: 4 };

interface CardLine {
  readonly file: string;
  readonly studentId: string | null;
  readonly error?: string;
}

async function readAtOwnSize(file: string): Promise<Picture> {
  const { default: sharp } = await import('sharp');
  const bytes = await readFile(file).catch(fileProblem(file));
  try {
    const upright = sharp(bytes, { autoOrient: true, failOn: 'error' }).flatten({ background: 'white' });
    upright.resize({ width: LONG_SIDE_PIXELS, height: LONG_SIDE_PIXELS, fit: 'inside', withoutEnlargement: true });
    const { data: rgb, info } = await upright.toColourspace('srgb').raw().toBuffer({ resolveWithObject: true });
    return { width: info.width, height: info.height, rgb };
  } catch {
    throw new UserError(`${quoted(file)} is damaged or not a readable image. Save it as JPEG or PNG.`);
  }
}

/** Reads until the roster matches, as a seat and its hub do between them. */
export async function ownerOf(view: CardView, matcher: RosterMatcher): Promise<Candidate | null> {
  const readings: CardReading[] = [];
  for await (const reading of view.readings()) {
    readings.push(reading);
    const owner = matcher.matchCard(readings);
    if (owner) return owner;
  }
  return null;
}

async function lineFor(file: string, reader: CardReader, matcher: RosterMatcher): Promise<CardLine> {
  try {
    const owner = await ownerOf(reader.look(await readAtOwnSize(file)), matcher);
    return { file, studentId: owner?.studentId ?? null };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { file, studentId: null, error: error.message };
  }
}

export const readCardCommand = new Command('read-card')
  .description('print the roster ID on the card in each image, or null, as a line of JSON')
  .argument('<image...>', 'photos or camera frames of identity cards')
  .requiredOption('--roster <file>', 'a CSV, TSV or xlsx file, or a OneRoster zip or folder')
  .option(...ID_COLUMN_OPTION)
  .action(async (files: string[], options: { roster: string; idColumn?: string }) => {
    const { candidates, problems } = await openRoster(options.roster, options.idColumn);
    const advice = 'Run "invigil roster check" on it.';
    if (candidates.length === 0) throw new UserError(`${quoted(options.roster)} has no candidates. ${advice}`);
    if (problems.some(({ blocking }) => blocking)) console.error(`Some of the roster's rows are unusable. ${advice}`);
    const { RosterMatcher } = await import('../hub/roster/matcher.ts');
    const { CardReader } = await import('../vision/card/card-reader.ts');
    const { spread } = await import('../hub/identity/spread.ts');
    const matcher = new RosterMatcher(candidates);
    const crew = { ...READERS, open: CardReader.open, close: (reader: CardReader) => reader.close() };
    const failures: string[] = [];
    for await (const line of spread(files, crew, (file, borrow) =>
      borrow((reader) => lineFor(file, reader, matcher)),
    )) {
      console.log(JSON.stringify(line));
      if (line.error) failures.push(line.error);
    }
    if (failures.length > 0) {
      console.error(`error: ${failures.length} of ${files.length} images could not be opened. ${failures[0]}`);
      process.exitCode = 1;
    }
  });
