import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import Tesseract from 'tesseract.js';
import { prepareZXingModule, readBarcodes } from 'zxing-wasm/reader';
import { LINE_LENGTH_AT_MOST } from '../../protocol/card-reading.ts';
import type { Grey } from './grey.ts';

const installed = createRequire(import.meta.url).resolve;
const CODES_AT_MOST = 4;

/** Tesseract and ZXing, both loaded from their packages: left alone, each would download its data. */
export class Engines {
  readonly #tesseract: Tesseract.Worker;

  private constructor(tesseract: Tesseract.Worker) {
    this.#tesseract = tesseract;
  }

  static async open(): Promise<Engines> {
    const wasmBinary = new Uint8Array(await readFile(installed('zxing-wasm/reader/zxing_reader.wasm'))).buffer;
    await prepareZXingModule({ overrides: { wasmBinary }, fireImmediately: true });
    const tesseract = await Tesseract.createWorker('eng', Tesseract.OEM.LSTM_ONLY, {
      langPath: dirname(installed('@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz')),
      cacheMethod: 'none',
      // The job's promise rejects too; without a handler the error would also be thrown uncaught.
      errorHandler() {},
    });
    await tesseract.setParameters({
      tessedit_pageseg_mode: Tesseract.PSM.RAW_LINE,
      tessedit_do_invert: '0',
      user_defined_dpi: '300',
      debug_file: '/dev/null',
    });
    return new Engines(tesseract);
  }

  async readLine({ width, height, values }: Grey): Promise<{ text: string; confidence: number }> {
    const image = Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), values]);
    const { data } = await this.#tesseract.recognize(image, {}, { text: true, blocks: true });
    const digits = (data.blocks ?? [])
      .flatMap(({ paragraphs }) => paragraphs.flatMap(({ lines }) => lines.flatMap(({ words }) => words)))
      .filter(({ text }) => /\d.*\d/.test(text))
      .flatMap(({ symbols }) => symbols.filter(({ text }) => /\d/.test(text)));
    const confidence = digits.length > 0 ? Math.min(...digits.map((digit) => digit.confidence)) : data.confidence;
    return { text: data.text.trim().slice(0, LINE_LENGTH_AT_MOST), confidence: Math.max(0, Math.min(100, confidence)) };
  }

  async readCodes({ width, height, values }: Grey): Promise<string[]> {
    const image = Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), values]);
    const codes = await readBarcodes(new Uint8Array(image), { maxNumberOfSymbols: CODES_AT_MOST, textMode: 'Plain' });
    return codes.filter(({ isValid }) => isValid).map(({ text }) => text.slice(0, LINE_LENGTH_AT_MOST));
  }

  async close(): Promise<void> {
    await this.#tesseract.terminate();
  }
}
