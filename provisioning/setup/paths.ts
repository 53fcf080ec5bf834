import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The package's folder, whether this module runs from its source or from dist/. */
export const ROOT = fileURLToPath(new URL(import.meta.url.endsWith('.ts') ? '../..' : '../../..', import.meta.url));

/** A compiled addon loads only in the Node and on the processor that it was built for. */
export const NODE_ABI = `${process.platform}-${process.arch}-abi${process.versions.modules}`;

/** Outside node_modules, so that it survives `npm ci`. */
export const OPENCV_ADDON = join(ROOT, 'build', 'opencv', NODE_ABI, 'opencv4nodejs.node');

/** Copies of the packages whose install scripts need more than a registry. Compiled code finds these first. */
export const CARRIED = join(ROOT, 'dist', 'node_modules');
