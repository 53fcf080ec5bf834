import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const args = process.argv.slice(2);
const name = args[0] === undefined || args[0].startsWith('-') ? 'speed' : args.shift();
const names = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith('.ts') && file !== 'run.ts')
  .map((file) => file.slice(0, -'.ts'.length));

if (!name || !names.includes(name)) {
  console.error(`error: there is no benchmark "${name}". Choose from: ${names.join(', ')}.`);
  process.exit(1);
}

// The benchmark sees its own path and arguments, as if it had been run directly.
const script = join(import.meta.dirname, `${name}.ts`);
process.argv = [process.argv[0], script, ...args];
await import(pathToFileURL(script).href);
