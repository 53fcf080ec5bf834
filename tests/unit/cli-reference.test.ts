import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { wordsOf } from '../../cli/program.ts';
import { ROOT } from '../../provisioning/setup/paths.ts';
import { allCommands } from '../support/commands.ts';

it('gives every command in docs/cli.md, with just its options', () => {
  const page = readFileSync(join(ROOT, 'docs/cli.md'), 'utf8');
  const documented = [...page.matchAll(/^### `(.+)`\s+```sh\n([^`]+)```/gm)].map(([, name, synopsis]) => [
    name,
    new Set(synopsis.match(/--[a-z-]+/g)),
  ]);
  const real = allCommands()
    .filter(({ commands }) => commands.length === 0)
    .map((command) => [wordsOf(command).join(' '), new Set(command.options.map(({ long }) => long))]);
  expect(Object.fromEntries(documented)).toEqual(Object.fromEntries(real));
});
