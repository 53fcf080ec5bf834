import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { Handler } from 'hono';
import { accepts } from 'hono/accepts';
import { getMimeType } from 'hono/utils/mime';

const assetPath = /^\/assets\/[\w-][\w.-]*$/;

/**
 * Serves `/assets/*`: the pages' scripts, styles and fonts, which hold no data. A built file's name has the hash of
 * its content, so a browser need never ask for it twice, and the hub compresses it only once.
 */
export function serveAssets(pagesDirectory: string): Handler {
  const compressed = new Map<string, Promise<Buffer>>();
  return async (context) => {
    const { path } = context.req;
    const plain = assetPath.test(path) && (await readFile(join(pagesDirectory, path)).catch(() => null));
    if (!plain) return context.notFound();
    context.header('Content-Type', getMimeType(path) ?? 'application/octet-stream');
    context.header('Cache-Control', 'public, max-age=31536000, immutable');
    context.header('Vary', 'Accept-Encoding');
    const encoding = accepts(context, { header: 'Accept-Encoding', supports: ['gzip'], default: 'identity' });
    if (encoding !== 'gzip' || !/\.(js|css|svg)$/.test(path)) return context.body(plain);
    const small = compressed.get(path) ?? promisify(gzip)(plain);
    compressed.set(path, small);
    return context.body(new Uint8Array(await small), 200, { 'Content-Encoding': 'gzip' });
  };
}
