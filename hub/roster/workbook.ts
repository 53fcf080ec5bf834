import { strFromU8, strToU8, type Unzipped, zipSync } from 'fflate';
import readWorkbook from 'read-excel-file/universal';

/** Every sheet's cells as the spreadsheet shows an ID: digits in full, with their leading zeros. */
export async function sheetsOf(parts: Unzipped): Promise<string[][][]> {
  const workbook = zipSync(withZerosShown(parts), { level: 0 });
  const sheets = await readWorkbook(new Uint8Array(workbook).buffer, { trim: false });
  return sheets.map(({ data }) => data.map((row) => row.map((cell) => String(cell ?? ''))));
}

/** Offices keep 00123 as the number 123 in the format 00000. The library applies no formats, so make those text. */
function withZerosShown(parts: Unzipped): Unzipped {
  const styles = strFromU8(parts['xl/styles.xml'] ?? new Uint8Array());
  const attribute = (tag: string, name: string): string => new RegExp(` ${name}="([^"]*)"`).exec(tag)?.[1] ?? '';
  const digitsByFormat = new Map(
    (styles.match(/<numFmt [^<>]*>/g) ?? [])
      .filter((tag) => /^0{2,64}$/.test(attribute(tag, 'formatCode')))
      .map((tag) => [attribute(tag, 'numFmtId'), attribute(tag, 'formatCode').length]),
  );
  if (digitsByFormat.size === 0) return parts;
  const cellStyles = styles.slice(styles.indexOf('<cellXfs')).match(/<xf [^<>]*>/g) ?? [];
  const digitsByStyle = cellStyles.map((tag) => digitsByFormat.get(attribute(tag, 'numFmtId')));
  const padded = (cell: string, tag: string, value: string): string => {
    const digits = digitsByStyle[Number(attribute(tag, 's'))];
    if (!digits || !['', 'n'].includes(attribute(tag, 't'))) return cell;
    return `<c r="${attribute(tag, 'r')}" t="str"><v>${value.padStart(digits, '0')}</v>`;
  };
  return Object.fromEntries(
    Object.entries(parts).map(([name, bytes]) => [
      name,
      name.startsWith('xl/worksheets/')
        ? strToU8(strFromU8(bytes).replace(/(<c [^<>]*>)<v>(\d+)<\/v>/g, padded))
        : bytes,
    ]),
  );
}
