import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { type Unzipped, unzipSync } from 'fflate';
import { findTable, type HeaderTest, readColumns, type Table, tableIn } from '../../protocol/table.ts';
import { uploadBytes } from '../../protocol/upload-limits.ts';
import { UserError } from '../../protocol/user-error.ts';
import { type ColumnMapping, columnNamed, idColumns, namesPeople } from './columns.ts';
import { type Roster, rosterFrom } from './roster.ts';

const MEGABYTE = 2 ** 20;
/** Twice the largest university's roll, with a gradebook's columns. */
const ROSTER_LIMITS = { rows: 100_000, bytes: uploadBytes.roster, unpackedBytes: 128 * MEGABYTE } as const;
const ONEROSTER_PART = /^(users|roles)\.csv$/i;
const WORKBOOK_PART = /^xl\/.*\.(xml|rels)$/;

const refusal = (file: string, problem: string): UserError => new UserError(`${JSON.stringify(file)} ${problem}`);
const tooLong = (file: string): UserError =>
  refusal(file, `has over ${ROSTER_LIMITS.rows.toLocaleString('en')} rows. Keep only the sitting's candidates.`);

function checkSize(file: string, bytes: number, limit: number): void {
  if (bytes > limit) throw refusal(file, `holds over ${limit / MEGABYTE} MB. Keep only the rows and columns needed.`);
}

/** A roster file, or a OneRoster folder. */
export async function readRoster(path: string, chosen: ColumnMapping = {}): Promise<Roster> {
  const read = async (file: string): Promise<Buffer> => {
    checkSize(file, (await stat(file)).size, ROSTER_LIMITS.bytes);
    return readFile(file);
  };
  if (!(await stat(path)).isDirectory()) return parseRoster(await read(path), path, chosen);
  const names = (await readdir(path)).filter((name) => ONEROSTER_PART.test(name));
  const parts = await Promise.all(names.map(async (name) => [name, await read(join(path, name))]));
  return fromOneRoster(Object.fromEntries(parts), path, chosen);
}

/** Delimited text, an xlsx workbook or a OneRoster zip, told apart by content. `file` is its name, for messages. */
export async function parseRoster(bytes: Uint8Array, file: string, chosen: ColumnMapping = {}): Promise<Roster> {
  checkSize(file, bytes.length, ROSTER_LIMITS.bytes);
  const signature = Buffer.from(bytes.subarray(0, 4)).toString('hex');
  if (signature === 'd0cf11e0') throw refusal(file, 'is an old or locked Excel file. Save it as plain xlsx or CSV.');
  if (signature !== '504b0304') return rosterFrom(textTable(bytes, file, chosen), chosen);
  const parts = unpacked(bytes, file);
  if (!('xl/workbook.xml' in parts)) return fromOneRoster(parts, file, chosen);
  const { sheetsOf } = await import('./workbook.ts');
  const sheets = await sheetsOf(parts).catch(() => {
    throw refusal(file, 'is a damaged workbook. Save it again, as xlsx or CSV.');
  });
  const table = tableOf(file, chosen, (isHeader) => {
    const tables = sheets.flatMap((sheet) => tableIn(sheet, isHeader) ?? []).filter(({ rows }) => rows.length > 0);
    if (tables.length > 1) throw refusal(file, 'lists people on several sheets. Keep one, or save it as CSV.');
    return tables[0];
  });
  return rosterFrom(table, chosen);
}

function unpacked(bytes: Uint8Array, file: string): Unzipped {
  let total = 0;
  try {
    return unzipSync(bytes, {
      filter({ name, originalSize }) {
        const wanted = WORKBOOK_PART.test(name) || ONEROSTER_PART.test(basename(name));
        if (wanted) total += originalSize;
        checkSize(file, total, ROSTER_LIMITS.unpackedBytes);
        return wanted;
      },
    });
  } catch (error) {
    throw error instanceof UserError ? error : refusal(file, 'is a damaged zip or workbook. Export it again.');
  }
}

function fromOneRoster(parts: Unzipped, file: string, chosen: ColumnMapping): Promise<Roster> {
  const named = (name: string): string[] => Object.keys(parts).filter((part) => basename(part).toLowerCase() === name);
  const [users, ...more] = named('users.csv');
  if (!users || more.length > 0) {
    throw refusal(file, 'does not hold exactly one users.csv. Give a OneRoster export, or a CSV or xlsx file.');
  }
  const { header, rows } = textTable(parts[users], join(file, users), chosen);
  const [roles] = named('roles.csv');
  if (!roles || columnNamed('role', header.cells) >= 0) return rosterFrom({ header, rows }, chosen);
  // From version 1.2, roles have a file of their own.
  const students = new Set(
    readColumns(parts[roles], join(file, roles), ['usersourcedid', 'role'])
      .filter(({ values }) => values.role === 'student')
      .map(({ values }) => values.usersourcedid),
  );
  const user = columnNamed('sourcedId', header.cells);
  return rosterFrom({ header, rows: rows.filter(({ cells }) => students.has(cells[user])) }, chosen);
}

function textTable(bytes: Uint8Array, file: string, chosen: ColumnMapping): Table {
  // Counted before parsing, so that a file of millions of rows is refused at once. Blank rows are allowed for.
  for (const lineEnd of [10, 13]) {
    for (let at = bytes.indexOf(lineEnd), lines = 0; at >= 0; at = bytes.indexOf(lineEnd, at + 1)) {
      if (++lines > 3 * ROSTER_LIMITS.rows) throw tooLong(file);
    }
  }
  return tableOf(file, chosen, (isHeader) => findTable(bytes, file, isHeader));
}

function tableOf(file: string, chosen: ColumnMapping, find: (isHeader: HeaderTest) => Table | null): Table {
  const hasIds: HeaderTest = (cells) =>
    chosen.studentId ? columnNamed(chosen.studentId, cells) >= 0 : idColumns(cells).length > 0;
  // A title row such as "Code, MATH101" must not pass for the header while a better one follows.
  const table = find((cells) => hasIds(cells) && namesPeople(cells)) ?? find(hasIds);
  if (!table) {
    const wanted = chosen.studentId ? `named ${JSON.stringify(chosen.studentId)}` : 'of student IDs';
    throw refusal(file, `has no column ${wanted}. Give a CSV or xlsx file with a column headed "Student ID".`);
  }
  if (table.rows.length === 0) throw refusal(file, 'has no rows under its header. Add one for each candidate.');
  if (table.rows.length > ROSTER_LIMITS.rows) throw tooLong(file);
  const missing = Object.values(chosen).find((heading) => heading && columnNamed(heading, table.header.cells) < 0);
  if (missing) throw refusal(file, `has no column named ${JSON.stringify(missing)}. Choose one of its headings.`);
  return table;
}
