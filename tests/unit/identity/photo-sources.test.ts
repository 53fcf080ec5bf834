import fc from 'fast-check';
import { zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { photoOwners } from '../../../hub/identity/photo-owner.ts';
import { zipSource } from '../../../hub/identity/photo-source.ts';

describe("a photo's owner", () => {
  const ids = ['1001', '10012', '2', '2024', 'CS/77-A'];
  const ownerOf = photoOwners([
    ...ids.map((studentId) => ({ studentId, name: '' })),
    { studentId: '55', name: '', photo: 'pics\\IMG_9.JPG' },
  ]);

  it.each([
    ['1001.jpg', '1001'],
    ['10012.jpg', '10012'],
    ['year/1001/front.png', '1001'],
    ['1001/2.jpg', '1001'],
    ['1001 (3).jpg', '1001'],
    ['1001_3.jpg', '1001'],
    ['Kouassi_1001_front.jpg', '1001'],
    ['cs77a.jpg', 'CS/77-A'],
    ['img_9.jpg', '55'],
    ['1001_2.jpg', 'ambiguous'],
    ['2024/1001.jpg', 'ambiguous'],
    ['1002.jpg', 'not-on-roster'],
    ['_.jpg', 'not-on-roster'],
  ])('of %s is %s', (path, wanted) => {
    const owner = ownerOf(path);
    expect(typeof owner === 'string' ? owner : owner.studentId).toBe(wanted);
  });

  it('is never a classmate, among consecutive numbers', () => {
    const roster = Array.from({ length: 1200 }, (_, at) => ({ studentId: `${at + 1}`, name: '' }));
    const among = photoOwners(roster);
    fc.assert(
      fc.property(
        fc.constantFrom(...roster),
        fc.integer({ min: 1, max: 10 }),
        fc.constantFrom('#.jpg', '#_%.jpg', '# (%).jpg', '#/%.jpg'),
        (student, count, form) => {
          expect([student, 'ambiguous']).toContain(
            among(form.replace('#', student.studentId).replace('%', `${count}`)),
          );
        },
      ),
      { seed: 1 },
    );
  });
});

describe('a zip of photos', () => {
  const bytes = (text: string) => new TextEncoder().encode(text.repeat(50));
  const entrySize = (zip: Uint8Array, size: number) => {
    const view = Buffer.from(zip.buffer);
    for (let at = view.indexOf('PK\x01\x02'); at >= 0; at = view.indexOf('PK\x01\x02', at + 1))
      view.writeUInt32LE(size, at + 24);
    return zip;
  };

  it('lists photos only, and reads them', () => {
    const source = zipSource(
      zipSync({ 'a\\1.JPG': bytes('one'), '__MACOSX/._1.jpg': bytes('x'), 'notes.txt': bytes('x') }),
      'p.zip',
    );
    expect(source.names).toEqual(['a/1.JPG']);
    expect(source.bytesOf('a/1.JPG')).toEqual(bytes('one'));
  });

  it('loses only the damaged entry', () => {
    const zip = zipSync({ '1.jpg': bytes('one'), '2.jpg': bytes('two') });
    zip.fill(255, 35, 40);
    const source = zipSource(zip, 'p.zip');
    expect(source.names.map(source.bytesOf)).toEqual(['unreadable', bytes('two')]);
  });

  it('refuses what is too large before unpacking it', () => {
    expect(
      zipSource(entrySize(zipSync({ '1.jpg': bytes('x') }, { level: 0 }), 2 ** 30), 'p.zip').bytesOf('1.jpg'),
    ).toBe('too-large');
    const many = Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`${at}.jpg`, bytes('x')]));
    expect(() => zipSource(entrySize(zipSync(many, { level: 0 }), 10 ** 8), 'p.zip')).toThrow(/unpacks to over/);
    expect(() => zipSource(bytes('no zip'), 'p.zip')).toThrow(/neither a folder nor a sound zip/);
  });
});
