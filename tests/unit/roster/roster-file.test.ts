import fc from 'fast-check';
import { strToU8, zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { parseRoster, readRoster } from '../../../hub/roster/roster-file.ts';
import { UserError } from '../../../protocol/user-error.ts';
import { dataPath, hasData } from '../../support/data.ts';
import { workbookOf } from '../../support/workbook.ts';

const parse = (text: string, encoding?: BufferEncoding) => parseRoster(Buffer.from(text, encoding), 'class.csv');
const zip = (parts: Record<string, string>) =>
  zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, strToU8(text)])));
const CLASS = [
  { studentId: '00123', name: 'Aïcha Koné' },
  { studentId: '00124', name: 'Li Chen' },
];

it.each<[string, string, BufferEncoding?]>([
  ['plain', 'studentId,name\n00123,Aïcha Koné\n00124,Li Chen'],
  [
    'French Excel',
    'Code;MAT101\r\n\r\nN° étudiant;NOM;Prénom\r\n00123;Koné;Aïcha\r\n;;\r\n00124;Chen;Li\r\n',
    'latin1',
  ],
  [
    'Unicode text',
    '\ufeffLast Name\tFirst Name\tUsername\tStudent ID\nKoné\tAïcha\tak\t00123\nChen\tLi\tlc\t00124',
    'utf16le',
  ],
  [
    'a gradebook',
    '\ufeffStudent,ID,SIS User ID,Lab\n,,,Manual\n  Points Possible,,,9\nAïcha Koné,7,00123,1\nLi Chen,8,00124,2\n"Student, Test",9,,',
  ],
  ['IDs kept as text', 'STUDENT_NO|Full name\n="00123"|Aïcha  Kone\u0301\n\'00124|Li Chen'],
  ['a closing total', 'Name,ID,Mark\nAïcha Koné,00123,4\nLi Chen,00124,5\nTotal,,9'],
  ['a pasted code block', '```csv\nid,name\n00123,Aïcha Koné\n00124,Li Chen\n```\n'],
  ['an unused ID column', 'ID number,username,firstname,lastname\n,00123,Aïcha,Koné\n,00124,Li,Chen'],
])('reads %s', async (_, text, encoding) => {
  expect(await parse(text, encoding)).toMatchObject({ candidates: CLASS, problems: [] });
});

it.each([
  ['Matricule;Nom;Prénom\n1;Martin;Martin\n2;Chen;Li', { familyName: 'Nom', givenName: 'Prénom' }, 'Li Chen'],
  ['Matricule;Nombre;Apellidos\n2;Li;Chen', { givenName: 'Nombre', familyName: 'Apellidos' }, 'Li Chen'],
  ['Matricule;Nom;Prénom\n2;CHEN Li;Li', { name: 'Nom', givenName: 'Prénom' }, 'CHEN Li'],
  ['Matricule;Nom\n2;Li Chen', { name: 'Nom' }, 'Li Chen'],
])('says which part of the name each column of %j holds', async (text, expected, name) => {
  const { columns, candidates } = await parse(text);
  expect([columns, candidates.at(-1)?.name]).toEqual([{ studentId: 'Matricule', ...expected }, name]);
  // The console sends the preview's columns back.
  const chosen = { name: '', givenName: '', familyName: '', ...columns };
  expect((await parseRoster(Buffer.from(text), 'class.csv', chosen)).candidates).toEqual(candidates);
});

it('keeps a group and a photo, and no other column', async () => {
  const { candidates } = await parse('id,name,email,Group,Photo file\n1,Li Chen,li@example.org,B,photos\\1.jpg');
  expect(candidates).toEqual([{ studentId: '1', name: 'Li Chen', group: 'B', photo: 'photos/1.jpg' }]);
});

it('takes a group in another letter case for the same one', async () => {
  const { candidates } = await parse('id,group\n1,North\n2,NORTH.\n3,North east');
  expect(candidates.map(({ group }) => group)).toEqual(['North', 'North', 'North east']);
});

it('takes the columns that it is told to', async () => {
  const bytes = Buffer.from('id,badge,who\n1,00124,Li Chen');
  expect((await parseRoster(bytes, 'a', { studentId: 'Badge', name: 'who' })).candidates).toEqual([CLASS[1]]);
  await expect(parseRoster(bytes, 'a', { name: 'nom' })).rejects.toThrow(/no column named "nom"/);
});

it('names each problem with its row, and keeps the rest', async () => {
  const roster = await parse(
    'Title\nid,name\na1,Li\n\n,Ben\nA-1,Noor\na1,Li\n2.02E+07,Kofi\nb2,\nb3,Chen, Li\nb4,Yuki',
  );
  expect(roster.candidates.map(({ studentId }) => studentId)).toEqual(['a1', 'b4']);
  expect(roster.problems.map(({ row, blocking, message }) => `${row} ${blocking} ${message}`)).toEqual(
    [
      /^5 true .*no student ID/,
      /^6 true Duplicate.*row 3/,
      /^7 false Dup/,
      /^8 true .*rounded/,
      /^9 true .*no name/,
      /^10 true .*more values/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

it('reads a workbook, with the zeros that its number format shows', async () => {
  const workbook = workbookOf(
    [[], ['Matricule', 'Name'], [123, 'Aïcha Koné'], ['00124', 'Li Chen'], [], ['', 'Ben']],
    5,
  );
  expect(await parseRoster(workbook, 'class.xlsx')).toMatchObject({ candidates: CLASS, problems: [{ row: 6 }] });
});

it.each<Record<string, string>>([
  {
    'export/users.csv':
      'sourcedId,status,role,givenName,familyName,identifier\na,,student,Aïcha,Koné,00123\nb,active,student,Li,Chen,00124\nc,,teacher,Ben,Brown,9\nd,tobedeleted,student,Noor,Haddad,8',
  },
  {
    'users.csv': 'sourcedId,givenName,familyName,identifier\na,Aïcha,Koné,00123\nb,Li,Chen,00124\nc,Ben,Brown,9',
    'roles.csv': 'userSourcedId,role\na,student\nb,student\nc,teacher',
  },
])('takes only the students of a OneRoster zip', async (parts) => {
  expect(await parseRoster(zip(parts), 'export.zip')).toMatchObject({ candidates: CLASS, problems: [] });
});

it.each(
  [
    [Buffer.from(''), /no column of student IDs/],
    [Buffer.from('id,name\n'), /no rows/],
    [Buffer.from('id,name\n1,"Li\n2,Ben'), /line 2: a quotation mark/],
    [Buffer.from(`id\n${'1\n'.repeat(400_000)}`), /over 100,000 rows/],
    [Buffer.alloc(33 * 2 ** 20), /over 32 MB/],
    [Buffer.from('d0cf11e0', 'hex'), /old or locked Excel/],
    [zip({ 'a.txt': 'a' }), /users\.csv/],
    [zip({ 'users.csv': 'id\n1' }).slice(0, 40), /damaged/],
    [zip({ 'xl/workbook.xml': '<' }), /damaged/],
  ].map(([bytes, message]) => ({ bytes: bytes as Uint8Array, message })),
)('refuses by name: $message', async ({ bytes, message }) => {
  const error = await parseRoster(bytes, 'class').catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toMatch(/^"class" /);
  expect(error.message).toMatch(message);
});

it('accounts for every row of rubbish, or refuses it in one line', async () => {
  const property = fc.asyncProperty(fc.stringMatching(/^[aA01,;"\n =-]*$/), async (text) => {
    const roster = await parse(`id,name\n${text}`).catch((error) => error);
    if (roster instanceof UserError) return !roster.message.includes('\n');
    expect(roster.candidates.length + roster.problems.length + roster.skippedRows.length).toBeGreaterThan(0);
    for (const { studentId } of roster.candidates) expect(studentId).toMatch(/\w/);
    return true;
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

describe.runIf(hasData)('real exports', () => {
  it.each([
    ['canvas.csv', 4, 'A16000000', 'Student One'],
    ['blackboard.tsv', 9, 'janderson2', 'Job Anderson'],
    ['moodle.csv', 3, 'student1', 'Student One'],
    ['oneroster', 2, 'user identifier', 'student Sample'],
  ])('reads %s', async (file, count, studentId, name) => {
    const { candidates, problems } = await readRoster(dataPath('rosters', file));
    expect([candidates.length, candidates[0], problems]).toEqual([count, { studentId, name }, []]);
  });
});
