import { headingKey, type Table } from '../../protocol/table.ts';

export type Field = 'studentId' | 'name' | 'givenName' | 'familyName' | 'group' | 'photo' | 'role' | 'status';
/** The heading of the column that holds each field. */
export type ColumnMapping = Partial<Record<Field, string>>;

const PERSON = '((student|stud|stu|candidate|learner|pupil|etudiante?|eleve|candidat)s?)';
const NUMBER = '(id|identifier|identification|number|numero|num|nummer|no|nr|n|code|ref|reference)';
const REGISTER = '(matriculation|matric|matrikel|registration|reg|roll|admission|enroll?ment|index)';
const heading = (...patterns: string[]): RegExp[] => patterns.map((pattern) => new RegExp(`^(${pattern})$`));

/** For each field, headings from the most to the least preferred: the institution's number before a platform's own. */
const HEADINGS: Readonly<Record<Field, readonly RegExp[]>> = {
  studentId: heading(
    `${PERSON}(id)?(number|num|no|nr)|${PERSON}?${REGISTER}${NUMBER}|(numero|no|n)d?e?(l)?${PERSON}|${NUMBER}?matricul[ea]`,
    `sis(user)?id|${PERSON}${NUMBER}+|(id|code|identifiant)d?${PERSON}|orgdefinedid`,
    'id(number|num|no)|numerodidentification|(university|institution|campus|banner|empl)id|sid',
    'identifier|identifiant',
    'sisloginid',
    `${NUMBER}|${PERSON}(username|login)`,
    'username|nomdutilisateur|login(id)?|netid',
    'sourcedid|userid',
    'email(address)?|(adressede)?courriel',
  ),
  name: heading(
    `${PERSON}?(full|display|legal)name|nomcomplet|nom(et)?prenoms?|prenoms?(et)?nom|nombrecompleto`,
    `${PERSON}?names?|nom(de)?l?${PERSON}?|nombre|sortablename`,
    PERSON,
  ),
  givenName: heading(`${PERSON}?(first|given|fore)names?|first|given|fname|prenoms?|vorname`),
  familyName: heading(`${PERSON}?(last|family|sur)name|last|family|lname|nomdefamille|nachname|apellidos?`),
  group: heading('ethnicity|ethnicgroup', 'group|groupe|cohort'),
  photo: heading(`${PERSON}?(id)?(photo|photograph|picture|image|portrait)(file)?(name|path)?`),
  role: heading('roles?'),
  status: heading('status'),
};

function columnsFor(field: Field, headings: readonly string[]): number[] {
  const keys = headings.map(headingKey);
  return HEADINGS[field].flatMap((pattern) => keys.flatMap((key, column) => (pattern.test(key) ? [column] : [])));
}

export function idColumns(headings: readonly string[]): number[] {
  return columnsFor('studentId', headings);
}

export function namesPeople(headings: readonly string[]): boolean {
  return (['name', 'givenName', 'familyName'] as const).some((field) => columnsFor(field, headings).length > 0);
}

export function columnNamed(wanted: string, headings: readonly string[]): number {
  return headings.findIndex((each) => each !== '' && headingKey(each) === headingKey(wanted));
}

type Columns = Partial<Record<Field, number>>;

/** Beside "Prénom", "Nom" is the family name, and beside "Apellido", "Nombre" is the given one, unless it holds both. */
function withNamePart({ header, rows }: Table, columns: Columns, chosen: ColumnMapping): Columns {
  const { name, ...rest } = columns;
  const [missing, other] =
    rest.givenName === undefined
      ? (['givenName', rest.familyName] as const)
      : (['familyName', rest.givenName] as const);
  if (name === undefined || other === undefined || missing in rest || (chosen.name ?? chosen[missing]) !== undefined)
    return columns;
  if (!/^(name|nom|nombre)$/.test(headingKey(header.cells[name]))) return columns;
  const pairs = rows.map(({ cells }) => [cells[name], cells[other]]).filter((pair) => pair.every(Boolean));
  const whole = pairs.filter(
    ([all, part]) => all.length > part.length && all.toLowerCase().includes(part.toLowerCase()),
  );
  return whole.length > pairs.length / 2 ? columns : { ...rest, [missing]: name };
}

/** Each field's column: the one chosen, or else the most preferred that holds anything. An empty choice means none. */
export function mapColumns(table: Table, chosen: ColumnMapping): Columns {
  const { header, rows } = table;
  const entries = (Object.keys(HEADINGS) as Field[]).flatMap((field) => {
    const choice = chosen[field];
    const column =
      choice === undefined
        ? (columnsFor(field, header.cells).find((each) => rows.some(({ cells }) => cells[each])) ?? -1)
        : columnNamed(choice, header.cells);
    return column < 0 ? [] : [[field, column]];
  });
  return withNamePart(table, Object.fromEntries(entries), chosen);
}
