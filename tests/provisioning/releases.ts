import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hub, room } from './boxes.ts';

function archive(folder: string, file: string): string {
  execFileSync('sh', ['-ec', `tar -czf ${file} * && sha256sum ${file} >${file}.sha256`], { cwd: folder });
  return join(folder, file);
}

/** A later release: a few bytes that run `first`, and then the release that is installed. */
export async function laterBundle(name: string, first = '') {
  const installed = await hub.sh('readlink /opt/invigil/current');
  const top = join(room, name, 'invigil');
  for (const folder of ['bin', 'providers']) mkdirSync(join(top, folder), { recursive: true });
  for (const path of ['app', 'bundle.json', 'bin/node', 'bin/invigil-link-host']) {
    symlinkSync(join(installed, path), join(top, path));
  }
  writeFileSync(join(top, 'bin/invigil'), `#!/bin/sh\n${first}\nexec ${installed}/bin/invigil "$@"\n`, { mode: 0o755 });
  return archive(join(room, name), 'bundle.tar.gz');
}

/** Laid out like ONNX Runtime's GPU release. Its libraries are stand-ins, which nothing loads. */
export function providersArchive(version: string) {
  const libraries = join(room, 'gpu/onnxruntime/lib');
  mkdirSync(libraries, { recursive: true });
  for (const name of [`.so.${version}`, '_providers_shared.so', '_providers_cuda.so', '_providers_tensorrt.so']) {
    execFileSync('cp', ['/bin/true', join(libraries, `libonnxruntime${name}`)]);
  }
  const file = archive(join(room, 'gpu'), 'providers.tgz');
  const sha256 = execFileSync('sha256sum', [file], { encoding: 'utf8' }).split(' ')[0];
  return { invigil_gpu_providers: file, invigil_gpu_providers_sha256: sha256 };
}
