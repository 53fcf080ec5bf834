import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseCalibrationCsv } from '../../agent/analysis/calibration-csv.ts';
import { UserError } from '../../protocol/user-error.ts';

const parse = (text: string, encoding: BufferEncoding = 'utf8') =>
  parseCalibrationCsv(Buffer.from(text, encoding), 'dots.csv');
const entries = (text: string, encoding?: BufferEncoding) =>
  parse(text, encoding).map(({ file, target }) => [file, target.x, target.y]);
const EXPECTED = [
  ['dots/é 1.jpg', 0.25, 1],
  ['2.jpg', 0, 0.5],
];

it.each([
  ['plain', 'file,x,y\ndots/é 1.jpg,0.25,1\n2.jpg,0,.5'],
  ['French Excel', '\ufeffFile;X;Y\r\ndots\\é 1.jpg;0,25;1\r\n2.jpg;0;0,5\r\n;;\r\n'],
  ['quoted decimal commas', '"file","x","y"\n"dots/é 1.jpg","0,25","1"\n"2.jpg","0","0,5"\n'],
  ['tabs, other order, more columns', '\tY\tnote\t file \tX\n\t1\t\tdots/é 1.jpg\t25%\n\t5E-1\tok\t2.jpg\t0\n'],
  ['title and blank rows', 'Seat 4; 14" screen\n\nfile, x, y\n\ndots/é 1.jpg, 0.25, 1\nfile, x, y\n2.jpg, 0, 0.5\n'],
  ['mixed line ends', 'file,x,y\r\ndots/é 1.jpg,0.25,1\n2.jpg,0,0.5\r'],
])('reads %s', (_, text) => {
  expect(entries(text)).toEqual(EXPECTED);
});

it("reads Excel's Unicode text", () => {
  expect(entries('\ufefffile\tx\ty\r\ndots/é 1.jpg\t0.25\t1\r\n2.jpg\t0\t0.5\r\n', 'utf16le')).toEqual(EXPECTED);
});

it.each([
  ['', /no header row/],
  ['a.jpg,0,0\n', /no header row/],
  ['file,x,y\n\n', /no rows/],
  ['file,x,y,x\na.jpg,0,0,1', /line 1: .*two columns named x/],
  ['title\n\nfile,x,y\na.jpg,960,540', /line 4: x is "960".*not pixels/],
  ['file,x,y\r\na.jpg,0,0\r\nb.jpg,0.5', /line 3: y is empty/],
  ['file,x,y\na.jpg,0x1,0', /line 2: x is "0x1"/],
  ['file,x,y\na.jpg,0,1,0,5', /line 2: .*more values than columns/],
  ['file,x,y\na.jpg,0,0\n"b.jpg,0,0\nc.jpg,1,1', /line 3: a quotation mark/],
])('names the line and cause for %j', (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

it('refuses more points than can be calibrated in reasonable time, but not more frames', () => {
  const table = (points: number) =>
    ['file,x,y', ...Array.from({ length: 500 }, (_, n) => `${n}.jpg,${(n % points) / 500},0`)].join('\n');
  expect(parse(table(150))).toHaveLength(500);
  expect(() => parse(table(151))).toThrow(/151 different points/);
});

it('gives back any table, whatever its separator and names', () => {
  const share = fc.integer({ min: 0, max: 1000 }).map((thousandths) => thousandths / 1000);
  const name = fc.stringMatching(/^[a-z,;|"' ]{0,8}$/).map((middle) => `a${middle}.jpg`);
  const table = fc.array(fc.tuple(name, share, share), { minLength: 1 });
  const roundTrip = fc.property(
    table,
    fc.constantFrom(',', ';', '\t'),
    fc.constantFrom('.', ','),
    (rows, separator, point) => {
      const cell = (value: string | number) =>
        `"${typeof value === 'number' ? `${value}`.replace('.', point) : value.replaceAll('"', '""')}"`;
      expect(entries([['file', 'x', 'y'], ...rows].map((row) => row.map(cell).join(separator)).join('\n'))).toEqual(
        rows,
      );
    },
  );
  fc.assert(roundTrip, { seed: 1 });
});

it('fails on rubbish only with one line for the user', () => {
  const rubbish = fc.property(fc.stringMatching(/^[a01.,;"\n\r\t %-]*$/), (text) => {
    try {
      for (const { target } of parse(`file,x,y\n${text}`))
        expect([target.x, target.y].every((value) => value >= 0 && value <= 1)).toBe(true);
    } catch (error) {
      expect(error).toBeInstanceOf(UserError);
      expect((error as Error).message).not.toMatch(/[\r\n]/);
    }
  });
  fc.assert(rubbish, { seed: 1, numRuns: 300 });
});
