import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { PacketMeter } from '../../../hub/broker/packet-meter.ts';
import { cleanJpeg } from '../../../hub/feed/clean-jpeg.ts';
import { pack, unpack } from '../../../protocol/envelope.ts';
import { avatarFrame } from '../../support/test-centre.ts';

const seeded = { seed: 1, numRuns: 200 };

describe('the packet meter', () => {
  const lengthBytes = (length: number): number[] =>
    length < 128 ? [length] : [(length % 128) | 128, ...lengthBytes(length >> 7)];
  const packet = (length: number) => Buffer.from([0x30, ...lengthBytes(length), ...Array(length).fill(0xff)]);

  it('admits a stream just when every packet fits, however it is split', () => {
    fc.assert(
      fc.property(fc.array(fc.nat(320), { maxLength: 8 }), fc.integer({ min: 1, max: 500 }), (lengths, step) => {
        const [stream, meter] = [Buffer.concat(lengths.map(packet)), new PacketMeter(300)];
        let admitted = true;
        for (let at = 0; admitted && at < stream.length; at += step) {
          admitted = meter.admits(stream.subarray(at, at + step));
        }
        expect(admitted).toBe(lengths.every((length) => length <= 300));
      }),
      seeded,
    );
  });

  it('refuses a length that never ends', () => {
    expect(new PacketMeter(300).admits(Buffer.from([0x30, 0x80, 0x80, 0x80, 0x80, 0x80]))).toBe(false);
  });
});

it('unpacks what was packed, and nothing else', () => {
  const schema = z.object({ text: z.string() });
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.uint8Array(), (text, body) => {
      expect(unpack(schema, pack({ text }, body))).toEqual({ header: { text }, body: Buffer.from(body) });
      expect(unpack(schema, Buffer.from(body))).toBeNull();
    }),
    seeded,
  );
});

describe('cleaning a JPEG', () => {
  const { jpeg } = avatarFrame();

  it('leaves the picture as it was, baseline or progressive', async () => {
    for (const sent of [jpeg, await sharp(jpeg).jpeg({ progressive: true }).toBuffer()]) {
      const pixels = (image: Buffer) => sharp(image, { ignoreIcc: true }).raw().toBuffer();
      expect((await pixels(cleanJpeg(sent)?.jpeg as Buffer)).equals(await pixels(sent))).toBe(true);
    }
  });

  it('tells the two sizes apart', async () => {
    const small = await sharp(jpeg).resize(160, 120).toBuffer();
    expect([cleanJpeg(jpeg)?.small, cleanJpeg(small)?.small]).toEqual([false, true]);
  });

  it('refuses another size or format, and any truncation', async () => {
    expect(cleanJpeg(await sharp(jpeg).resize(640, 480).toBuffer())).toBeNull();
    expect(cleanJpeg(await sharp(jpeg).png().toBuffer())).toBeNull();
    for (let length = 0; length < jpeg.length; length++) expect(cleanJpeg(jpeg.subarray(0, length))).toBeNull();
  });

  it('survives damage anywhere in the headers', () => {
    fc.assert(
      fc.property(fc.array(fc.tuple(fc.nat(1200), fc.constantFrom(0, 1, 0xc0, 0xda, 0xff))), (changes) => {
        const damaged = Buffer.from(jpeg);
        for (const [at, byte] of changes) damaged[at] = byte;
        expect(cleanJpeg(damaged)?.jpeg.length ?? 0).toBeLessThanOrEqual(jpeg.length);
      }),
      seeded,
    );
  });
});
