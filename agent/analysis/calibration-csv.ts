import { CsvError, type Info, parse } from 'csv-parse/sync';
import { UserError } from '../../protocol/user-error.ts';
import type { Point } from '../../vision/geometry.ts';
import { quoted } from '../capture/file-problem.ts';

export interface CalibrationRow {
  readonly line: number;
  /** With forward slashes. */
  readonly file: string;
  /** In screen units. */
  readonly target: Point;
}

interface Row {
  readonly record: string[];
  readonly info: Info;
}

const COLUMNS = ['file', 'x', 'y'];
/** Calibration refits once for each point left out: seconds for 100 points, but hours for 1,000. */
const POINTS_AT_MOST = 150;
const SEPARATORS = [',', ';', '\t', '|'];
const DECIMAL = /^([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?)\s*(%?)$/i;

const isBlank = (cell: string): boolean => cell === '';
const headings = ({ record }: Row): string[] => record.map((cell) => cell.toLowerCase());
const isHeader = (row: Row): boolean => COLUMNS.every((column) => headings(row).includes(column));

/** Rows with the same point are frames of one dot. */
export function dotKey({ x, y }: Point): string {
  return `${x} ${y}`;
}

export function problemAt(csv: string, line: number, problem: string): UserError {
  return new UserError(`${quoted(csv)} line ${line}: ${problem}`);
}

/** Reads the table as spreadsheets save it. `csv` is the file's name, for messages. */
export function parseCalibrationCsv(bytes: Buffer, csv: string): CalibrationRow[] {
  const [header, ...rows] = findTable(bytes, csv);
  const names = headings(header);
  const repeated = COLUMNS.find((column) => names.indexOf(column) !== names.lastIndexOf(column));
  if (repeated) throw problemAt(csv, header.info.lines, `there are two columns named ${repeated}. Remove one.`);
  const width = names.findLastIndex((name) => !isBlank(name)) + 1;
  // Two tables pasted together repeat their header.
  const entries = rows.filter((row) => !row.record.every(isBlank) && headings(row).join() !== names.join());
  if (entries.length === 0) throw new UserError(`${quoted(csv)} has no rows under its header. Add one for each image.`);

  const table = entries.map(({ record, info: { lines: line } }) => {
    const refuse = (problem: string): never => {
      throw problemAt(csv, line, problem);
    };
    if (!record.slice(width).every(isBlank)) {
      refuse('there are more values than columns. Write 0.5 rather than 0,5, or put such values in quotes.');
    }
    const cell = (column: string): string => record[names.indexOf(column)] || refuse(`${column} is empty. Fill it in.`);
    const share = (column: string): number => {
      const [, digits = 'NaN', percent] = DECIMAL.exec(cell(column)) ?? [];
      const value = Number(digits.replace(',', '.')) / (percent ? 100 : 1);
      if (value >= 0 && value <= 1) return value;
      return refuse(
        `${column} is ${quoted(cell(column))}. Give a number from 0 to 1: a share of the screen, not pixels.`,
      );
    };
    return { line, file: cell('file').replaceAll('\\', '/'), target: { x: share('x'), y: share('y') } };
  });
  const points = new Set(table.map(({ target }) => dotKey(target))).size;
  if (points > POINTS_AT_MOST) {
    throw new UserError(
      `${quoted(csv)} has ${points} different points. Keep at most ${POINTS_AT_MOST}; 25 are enough.`,
    );
  }
  return table;
}

/** The rows from the header on, split by the separator that makes a header appear. */
function findTable(bytes: Buffer, csv: string): Row[] {
  let unclosedQuote: UserError | undefined;
  for (const delimiter of SEPARATORS) {
    try {
      const rows = parse(bytes, {
        delimiter,
        record_delimiter: ['\r\n', '\n', '\r'],
        bom: true,
        info: true,
        ltrim: delimiter !== '\t',
        relax_column_count: true,
        relax_quotes: true,
      }) as unknown as Row[];
      const trimmed = rows.map(({ record, info }) => ({ record: record.map((cell) => cell.trim()), info }));
      const start = trimmed.findIndex(isHeader);
      if (start >= 0) return trimmed.slice(start);
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
      unclosedQuote ??= problemAt(
        csv,
        Number(error.records) + 1,
        'a quotation mark is out of place. Mend or remove it.',
      );
    }
  }
  throw (
    unclosedQuote ??
    new UserError(`${quoted(csv)} has no header row naming all of file, x and y. Add one, and save it as CSV.`)
  );
}
