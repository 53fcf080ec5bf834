// Plain JavaScript because it runs before any package is installed. It installs them and hands over to main.ts.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const read = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {});

function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

const [major, minor] = process.versions.node.split('.').map(Number);
if (!(major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19))) {
  fail(`Node ${process.versions.node} is not supported. Install Node 20.19+, 22.12+ or 24.`);
}
if (process.platform === 'win32') fail('Invigil needs Linux or macOS. Run "wsl --install", and clone it in there.');

const lacking = Object.entries(read('package-lock.json').packages).some(
  ([path, { version, optional }]) => path && !optional && read(`${path}/package.json`).version !== version,
);
if (lacking) {
  console.error('set-up: installing npm packages');
  // Unlike `npm ci` this keeps addons that are already compiled. It follows the lock file all the same.
  const install = ['install', '--no-save', '--ignore-scripts', '--include=dev', '--no-audit', '--no-fund'];
  if (spawnSync('npm', install, { stdio: ['inherit', 2, 2] }).status !== 0) {
    fail('npm could not install the packages. Mend what it names above, and run this again.');
  }
}

await import('tsx');
await import('./main.ts');
