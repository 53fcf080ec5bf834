import { UserError } from '../../protocol/user-error.ts';
import { buildOpenCv, buildSqlite, sqliteLoads } from './addons.ts';
import { provideBrowser } from './browser.ts';
import { buildProduct } from './product.ts';
import { COMPILER, FFMPEG, installLacking, MQTT_BROKER, MQTT_CLIENTS, OPENCV, PS, SETPRIV } from './system.ts';

/** `product` is all that `npm start` needs; `test` adds the tests' tools, and `camera` the OpenCV addon. */
async function setUp(goal: string): Promise<void> {
  const compileSqlite = !sqliteLoads();
  await installLacking([
    FFMPEG,
    ...(process.platform === 'linux' ? [SETPRIV] : []),
    ...(compileSqlite || goal === 'camera' ? COMPILER : []),
    ...(goal === 'camera' ? [OPENCV] : []),
    ...(goal === 'test' ? [MQTT_BROKER, MQTT_CLIENTS, PS] : []),
  ]);
  if (goal === 'test') await provideBrowser();
  // Both run to their end, so that a failure in one leaves no compiler running behind the prompt.
  for (const result of await Promise.allSettled([compileSqlite && buildSqlite(), buildProduct()])) {
    if (result.status === 'rejected') throw result.reason;
  }
  if (goal === 'camera') await buildOpenCv();
}

try {
  await setUp(process.argv[2]);
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
}
