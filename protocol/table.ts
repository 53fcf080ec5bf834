import { isUtf8 } from 'node:buffer';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import Papa from 'papaparse';
import { UserError } from './user-error.ts';

export interface TableRow {
  /** Counted from 1, as a spreadsheet numbers its rows. */
  readonly line: number;
  /** Trimmed. */
  readonly cells: readonly string[];
}

export interface Table {
  readonly header: TableRow;
  /** Without blank rows and repeats of the header. */
  readonly rows: readonly TableRow[];
}

export type HeaderTest = (cells: readonly string[]) => boolean;

const SEPARATORS = [',', ';', '\t', '|'];
/** Titles and notes above a header are a few lines; looking further only slows the refusal of a file without one. */
const ROWS_TO_HEADER = 100;
/** Split by the wrong separator, one cell can be a whole file. */
const HEADING_LENGTH_AT_MOST = 100;
const CHARACTERS_TO_HEADER = 200_000;

const isBlank = (cell: string): boolean => cell === '';
/** A table pasted from a chat or a wiki keeps its closing code fence. */
const isFiller = (cell: string): boolean => isBlank(cell) || cell === '```';

/** A heading without its case, accents, spaces and punctuation. */
export function headingKey(heading: string): string {
  return heading
    .slice(0, HEADING_LENGTH_AT_MOST)
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

export function problemAt(file: string, line: number, problem: string): UserError {
  return new UserError(`${JSON.stringify(file)} line ${line}: ${problem}`);
}

/** True where an unquoted separator has pushed a row's values past the last heading. */
export function overflows(row: TableRow, header: TableRow): boolean {
  const width = ({ cells }: TableRow): number => cells.findLastIndex((cell) => !isBlank(cell));
  return width(row) > width(header);
}

/** The table in a sheet's rows, from the first row that passes as its header. */
export function tableIn(records: readonly (readonly string[])[], isHeader: HeaderTest): Table | null {
  // In `a, "b"` the space hides the quotation marks from the parser.
  const tidy = (cell: string): string => (cell[0] === ' ' ? cell.replace(/^ +"(.*)" *$/, '$1') : cell).trim();
  const all = records.map((record, index) => ({ line: index + 1, cells: record.map(tidy) }));
  const header = all.slice(0, ROWS_TO_HEADER).find(({ cells }) => isHeader(cells));
  if (!header) return null;
  // Two tables pasted together repeat their header.
  const headings = header.cells.map((cell) => cell.toLowerCase());
  const repeatsHeader = (cells: readonly string[]): boolean =>
    cells.every((cell, at) => cell.toLowerCase() === headings[at]);
  const isRow = ({ cells }: TableRow): boolean => !cells.every(isFiller) && !repeatsHeader(cells);
  return { header, rows: all.slice(header.line).filter(isRow) };
}

/** Reads delimited text as people save it, split by the separator that makes a header appear. `file` is for messages. */
export function findTable(bytes: Uint8Array, file: string, isHeader: HeaderTest): Table | null {
  // Excel's plain "CSV" is Windows-1252; its "Unicode text" has a byte order mark, which overrides the label.
  const text = legacyHookDecode(bytes, isUtf8(bytes) ? 'utf-8' : 'windows-1252').replace(/\r\n?/g, '\n');
  const opening = text.slice(0, CHARACTERS_TO_HEADER);
  const [widest] = SEPARATORS.flatMap((separator) => {
    const { data } = Papa.parse<string[]>(opening, { delimiter: separator, newline: '\n', preview: ROWS_TO_HEADER });
    const header = tableIn(data, isHeader)?.header;
    return header ? [{ separator, columns: header.cells.length }] : [];
  }).sort((a, b) => b.columns - a.columns);
  if (!widest) return null;
  const { data, errors } = Papa.parse<string[]>(text, { delimiter: widest.separator, newline: '\n' });
  if (errors.length > 0) {
    throw problemAt(file, (errors[0].row ?? 0) + 1, 'a quotation mark is out of place. Mend or remove it.');
  }
  return tableIn(data, isHeader);
}

/** Every row's values in the named columns, which are lower case and must all be there and filled in. */
export function readColumns<Column extends string>(
  bytes: Uint8Array,
  file: string,
  columns: readonly Column[],
): { line: number; values: Record<Column, string> }[] {
  const table = findTable(bytes, file, (cells) => columns.every((column) => cells.map(headingKey).includes(column)));
  if (!table) {
    const wanted = new Intl.ListFormat('en-GB').format(columns);
    throw new UserError(`${JSON.stringify(file)} has no header row naming ${wanted}. Add one, and save it as CSV.`);
  }
  const { header, rows } = table;
  const names = header.cells.map(headingKey);
  const repeated = columns.find((column) => names.indexOf(column) !== names.lastIndexOf(column));
  if (repeated) throw problemAt(file, header.line, `there are two columns named ${repeated}. Remove one.`);
  if (rows.length === 0) throw new UserError(`${JSON.stringify(file)} has no rows under its header. Add some.`);
  return rows.map((row) => {
    if (overflows(row, header)) {
      throw problemAt(file, row.line, 'there are more values than columns. Put values that hold a comma in quotes.');
    }
    const entries = columns.map((column) => {
      const value = row.cells[names.indexOf(column)];
      if (!value) throw problemAt(file, row.line, `${column} is empty. Fill it in.`);
      return [column, value];
    });
    return { line: row.line, values: Object.fromEntries(entries) };
  });
}
