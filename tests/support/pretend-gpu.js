// Preloaded into an agent and its children: a "cuda" that is really the CPU, and fails as the file in GPU_FAULT says.
import fs from 'node:fs';
import { createRequire, syncBuiltinESMExports } from 'node:module';

const { existsSync, readFileSync } = fs;
fs.existsSync = (path) => String(path).endsWith('libonnxruntime_providers_cuda.so') || existsSync(path);
syncBuiltinESMExports();

const { InferenceSession } = createRequire(import.meta.url)('onnxruntime-common');
const { create } = InferenceSession;
InferenceSession.create = async (path, options) => {
  const session = await create.call(InferenceSession, path, { ...options, executionProviders: ['cpu'] });
  if (options.executionProviders?.[0] !== 'cuda') return session;
  if (!path.includes('face-')) throw new Error('no kernel for this model');
  return {
    release: () => session.release(),
    run(feeds) {
      const fault = readFileSync(process.env.GPU_FAULT, 'utf8');
      if (fault === 'crash') process.kill(process.pid, 'SIGKILL');
      if (fault) throw new Error(fault);
      return session.run(feeds);
    },
  };
};
