import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ROOT } from '../../provisioning/setup/paths.ts';

const CODE = ['agent', 'cli', 'hub', 'kiosk-ui', 'models', 'protocol', 'provisioning', 'rehearsal', 'vision'];
const FOLDERS = [...CODE, 'deploy', 'docs', 'tests'];
const FENCED = /^ *```.*?^ *```/gms;

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');
const exists = (path: string) => existsSync(join(ROOT, path));
const all = (pattern: RegExp, text: string) => [...text.matchAll(pattern)].map(([, found]) => found);
const filesUnder = (folder: string, ending: RegExp) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .filter((file) => ending.test(file))
    .map((file) => join(folder, file));

const manual = ['docs', 'deploy'].flatMap((folder) => filesUnder(folder, /\.md$/));
const pages = [...readdirSync(ROOT).filter((file) => file.endsWith('.md')), ...manual];

/** As GitHub makes them from the headings. */
function anchorsOf(page: string) {
  return all(/^#+ (.*)$/gm, read(page).replace(FENCED, '')).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

function resolves(link: string) {
  const [path, anchor] = link.split('#');
  return exists(path) && (anchor === undefined || anchorsOf(path).includes(anchor));
}

/** Its relative links, from the repository's root. */
function linksOf(page: string) {
  return all(/\]\((?!\w+:)([^)\s]+)\)/g, read(page).replace(FENCED, '')).map((link) =>
    link.startsWith('#') ? page + link : join(dirname(page), link),
  );
}

describe.each(pages)('%s', (page) => {
  it('links to pages, headings and pictures that exist', () => {
    expect(linksOf(page).filter((link) => !resolves(link))).toEqual([]);
  });

  it('names files, scripts and benchmarks that exist', () => {
    const text = read(page);
    const paths = all(new RegExp(`\`((?:${FOLDERS.join('|')})/[\\w./-]*)\``, 'g'), text);
    const benchmarks = all(/npm run bench -- ([a-z][\w-]*)/g, text).map((name) => `tests/bench/${name}.ts`);
    expect([...paths, ...benchmarks].filter((path) => !exists(path))).toEqual([]);
    const { scripts } = JSON.parse(read('package.json'));
    expect(all(/npm run ([a-z]+(?::[a-z]+)?)/g, text).filter((script) => !(script in scripts))).toEqual([]);
  });
});

it('lists every page of the manual in the README', () => {
  const listed = linksOf('README.md').map((link) => link.split('#')[0]);
  expect(manual.filter((page) => !listed.includes(page))).toEqual([]);
});

it('has every page that a message or comment in the code points to', () => {
  const sources = [...CODE, 'deploy'].flatMap((folder) => filesUnder(folder, /\.(ts|js|yml|j2)$/));
  const links = sources.flatMap((file) => all(/\b(docs\/[\w/-]+\.md(?:#[\w-]+)?)/g, read(file)));
  expect(links).toContain('docs/hub.md');
  expect(links.filter((link) => !resolves(link))).toEqual([]);
});
