import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { RosterMatcher } from '../../../hub/roster/matcher.ts';
import type { CardReading } from '../../../protocol/card-reading.ts';

const people = [
  { studentId: '20240101', name: 'Amara Okafor' },
  { studentId: '20240102', name: 'Élodie Kouassi' },
  { studentId: '20240103', name: 'Maria Silva' },
  { studentId: '20240108', name: 'Mario Silva' },
  { studentId: 'CS/24/0042', name: 'Li Chen' },
  { studentId: 'AB1S0', name: 'Ben Brown' },
  { studentId: 'AB150', name: 'Noor Haddad' },
  { studentId: '2027', name: 'Yuki Patel' },
];
const matcher = new RosterMatcher(people);
const printed = (height: number, lines: string[]): CardReading => ({
  kind: 'text',
  lines: lines.map((text) => ({ text, confidence: 99, height })),
});
const clear = (...lines: string[]) => printed(16, lines);
const small = (...lines: string[]) => printed(6, lines);
const times = (count: number, reading: CardReading) => Array<CardReading>(count).fill(reading);
const match = (...readings: CardReading[]) => matcher.matchCard(readings)?.studentId ?? null;

describe('print', () => {
  it.each([
    [['KOUASSI, Elodie', 'ID: 20240102'], '20240102'],
    [['Amara Okafar', '2O24 O1O1'], '20240101'],
    [['Amara Okafor', 'ID20240101'], '20240101'],
    [['Li Chen', 'CS/24/0042'], 'CS/24/0042'],
    [['Noor Haddad', 'AB1S0'], 'AB150'],
    [['Amara Okafor', '20240101', 'Library 20240102'], '20240101'],
  ])('takes %j at once', (lines, id) => expect(match(clear(...lines))).toBe(id));

  it('takes a number alone only when several readings agree, and more where it is small', () => {
    expect(match(...times(2, clear('20240102')))).toBeNull();
    expect(match(...times(3, clear('20240102')))).toBe('20240102');
    expect(match(...times(5, small('20240102')))).toBeNull();
    expect(match(...times(6, small('20240102')))).toBe('20240102');
    expect(match(small('20240103'), ...times(6, small('20240102')))).toBeNull();
  });

  it.each([
    ["a classmate's number under this name", ['Amara Okafor', '20240102']],
    ['a namesake who is not on the roster', ['Amara Okafor', '20240109']],
    ['a stranger', ['Zainab Diallo', '20240104']],
    ['a name alone', ['Amara Okafor']],
    ['a date', ['Issued 2024-01-02', '2024/01/01']],
    ['a year', ['Valid until 2027', '2027']],
    ['a number labelled as another', ['Zainab Diallo', 'Library 20240102']],
    ['part of a longer number', ['920240102', '55 20240101']],
    ['two candidates’ numbers', ['20240101', '20240102']],
    ['one of two unlabelled numbers', ['31415926', '20240101']],
    ['a far classmate’s number under this name', ['Li Chen', '20240101']],
    ['look-alikes that fit two', ['AB1S0']],
  ])('never takes %s', (_, lines) => {
    for (let count = 1; count <= 10; count++) expect(match(...times(count, clear(...lines)))).toBeNull();
  });

  it('does not tell siblings apart by one reading', () => {
    expect(match(small('Maria Silva', '20240108'))).toBeNull();
  });

  it('mends small print by the name only where no classmate is as near', () => {
    expect(match(...times(3, small('Amara Okafor', '20210101')))).toBe('20240101');
    expect(match(...times(9, small('Amara Okafor', '20240107')))).toBeNull();
  });

  it('never gives anyone else while the name is legible, however a digit is misread', () => {
    const misread = fc.tuple(fc.nat(7), fc.nat(9)).map(([at, digit]) => [...'20240101'].with(at, `${digit}`).join(''));
    const property = fc.property(fc.array(misread, { maxLength: 10 }), (numbers) => {
      expect([null, '20240101']).toContain(match(...numbers.map((number) => clear('Amara Okafor', number))));
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

it.each([
  [['20240102'], '20240102'],
  [['https://example.org/card?id=20240103&v=2'], '20240103'],
  [['2O24O1O2'], null],
  [['29990020240102'], null],
  [['20240101', '20240102'], null],
])('takes the codes %j as %s', (codes, id) => expect(match({ kind: 'code', codes })).toBe(id));

it.each([
  [' cs-24-0042\r\n', 'CS/24/0042'],
  ['2024O101', '20240101'],
  ['ab1s0', 'AB1S0'],
  ['AB15O', null],
  ['2024010', null],
  ['', null],
])('takes the typed ID %j as %s', (typed, id) => expect(matcher.matchId(typed)?.studentId ?? null).toBe(id));
