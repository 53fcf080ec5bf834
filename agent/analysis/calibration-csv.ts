import { problemAt, readColumns } from '../../protocol/table.ts';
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

/** Calibration refits once for each point left out: seconds for 100 points, but hours for 1,000. */
const POINTS_AT_MOST = 150;
const DECIMAL = /^([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?)\s*(%?)$/i;

/** Rows with the same point are frames of one dot. */
export function dotKey({ x, y }: Point): string {
  return `${x} ${y}`;
}

/** Reads the table as spreadsheets save it. `csv` is the file's name, for messages. */
export function parseCalibrationCsv(bytes: Buffer, csv: string): CalibrationRow[] {
  const table = readColumns(bytes, csv, ['file', 'x', 'y']).map(({ line, values }) => {
    const share = (column: 'x' | 'y'): number => {
      const [, digits = 'NaN', percent] = DECIMAL.exec(values[column].normalize('NFKC')) ?? [];
      const value = Number(digits.replace(',', '.')) / (percent ? 100 : 1);
      if (value >= 0 && value <= 1) return value;
      const remedy = 'Give a number from 0 to 1: a share of the screen, not pixels.';
      throw problemAt(csv, line, `${column} is ${quoted(values[column])}. ${remedy}`);
    };
    return { line, file: values.file.replaceAll('\\', '/'), target: { x: share('x'), y: share('y') } };
  });
  const points = new Set(table.map(({ target }) => dotKey(target))).size;
  if (points > POINTS_AT_MOST) {
    throw new UserError(
      `${quoted(csv)} has ${points} different points. Keep at most ${POINTS_AT_MOST}; 25 are enough.`,
    );
  }
  return table;
}
