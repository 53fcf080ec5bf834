import { UserError } from '../../protocol/user-error.ts';
import { buildOpenCv, buildSqlite, sqliteLoads } from './addons.ts';
import { provideBrowser } from './browser.ts';
import { completePackage, refreshCarried } from './package.ts';
import { buildProduct } from './product.ts';
import { say } from './run.ts';
import {
  COMPILER,
  FFMPEG,
  FSWEBCAM,
  installLacking,
  locate,
  MQTT_BROKER,
  MQTT_CLIENTS,
  OPENCV,
  OPENSSL,
  PS,
  SETPRIV,
} from './system.ts';

async function build(compileSqlite: boolean): Promise<void> {
  let isCompiling = compileSqlite;
  const sqlite = compileSqlite && buildSqlite().finally(() => (isCompiling = false));
  const product = buildProduct().then(() => isCompiling && say('waiting for SQLite to compile'));
  // Both run to their end, so that a failure in one leaves no compiler running behind the prompt.
  for (const result of await Promise.allSettled([sqlite, product])) {
    if (result.status === 'rejected') throw result.reason;
  }
}

/** npm runs this as it installs or packs, so it asks for no password. SQLite can wait for the first command. */
async function preparePackage(): Promise<void> {
  await build(!sqliteLoads() && COMPILER.every(({ sign }) => locate(sign)));
  await completePackage();
}

/** `product` is all that `npm start` needs; `test` adds the tests' tools, and `camera` the OpenCV addon. */
async function setUp(goal: string): Promise<void> {
  if (goal === 'package') return preparePackage();
  const compileSqlite = !sqliteLoads();
  await installLacking([
    FFMPEG,
    ...(process.platform === 'linux' ? [SETPRIV] : []),
    ...(compileSqlite || goal === 'camera' ? COMPILER : []),
    ...(goal === 'camera' ? [OPENCV] : []),
    ...(goal === 'test'
      ? [MQTT_BROKER, MQTT_CLIENTS, OPENSSL, PS, ...(process.platform === 'linux' ? [FSWEBCAM] : [])]
      : []),
  ]);
  if (goal === 'test') await provideBrowser();
  await build(compileSqlite);
  await refreshCarried();
  if (goal === 'camera') await buildOpenCv();
}

try {
  await setUp(process.argv[2]);
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
}
