import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SOURCES } from '../../models/manifest.ts';
import { ROOT } from './paths.ts';

/** Compiled into the pages, where they lose their own files. */
const IN_PAGES = ['@fontsource/inter', 'lit', 'mqtt', 'zod'];
/** Compiled into the camera addon. */
const IN_ADDON = ['nan'];
/** ONNX Runtime's package does not hold its licence. The terms are those in this one. */
const MIT_TEXT_FROM = 'zod';

async function licenceOf(name: string): Promise<string | null> {
  const folder = join(ROOT, 'node_modules', name);
  const file = (await readdir(folder)).find((entry) => /^licen[cs]e/i.test(entry));
  return file ? readFile(join(folder, file), 'utf8') : null;
}

function modelsNotice(): string {
  const rows = Object.entries(SOURCES).map(
    ([name, source]) => `| ${name} | ${source.package}@${source.version} | ${source.licence} |`,
  );
  return `# Models

The files in build/models were converted to ONNX, and changed as docs/models.md describes. NOTICE.md credits their
authors. Apache-2.0.txt is beside this file, with the licence of each package that has one of its own.

| Model | Taken from | Licence of the weights |
| ----- | ---------- | ---------------------- |
${rows.join('\n')}
`;
}

/** For the work of others that the package itself holds. Its dependencies bring their own. */
export async function writeLicences(folder: string): Promise<void> {
  const mit = await licenceOf(MIT_TEXT_FROM);
  const texts: Record<string, string | null | undefined> = {
    'models.md': modelsNotice(),
    // MediaPipe's packages name this licence without holding it. It is Invigil's own too.
    'Apache-2.0.txt': await readFile(join(ROOT, 'LICENSE'), 'utf8'),
    'onnxruntime.txt': mit?.replace(/^Copyright .*$/m, 'Copyright (c) Microsoft Corporation'),
  };
  for (const name of new Set([...IN_PAGES, ...IN_ADDON, ...Object.values(SOURCES).map((source) => source.package)])) {
    texts[`${name.replace('@', '').replace('/', '-')}.txt`] = await licenceOf(name);
  }
  await mkdir(folder, { recursive: true });
  for (const [file, text] of Object.entries(texts)) if (text) await writeFile(join(folder, file), text);
}
