import { strToU8, zipSync } from 'fflate';

const schema = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

function cellOf(value: string | number, at: string) {
  if (typeof value === 'number') return `<c r="${at}" s="1"><v>${value}</v></c>`;
  const text = value.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  return text && `<c r="${at}" t="inlineStr"><is><t>${text}</t></is></c>`;
}

/** An xlsx file of one sheet. Its numbers are shown padded with zeros to `digits`, as offices keep student numbers. */
export function workbookOf(rows: (string | number)[][], digits: number) {
  const sheet = rows.map((cells, at) => {
    const row = cells.map((value, column) => cellOf(value, `${'ABCDEFGH'[column]}${at + 1}`)).join('');
    return row && `<row r="${at + 1}">${row}</row>`;
  });
  const parts = {
    'xl/workbook.xml': `<workbook xmlns:r="${schema}"><sheets><sheet name="A" sheetId="1" r:id="r1"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships><Relationship Id="r1" Type="${schema}/worksheet" Target="worksheets/sheet1.xml"/></Relationships>`,
    'xl/styles.xml': `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="${'0'.repeat(digits)}"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
    'xl/worksheets/sheet1.xml': `<worksheet><sheetData>${sheet.join('')}</sheetData></worksheet>`,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, strToU8(text)])));
}
