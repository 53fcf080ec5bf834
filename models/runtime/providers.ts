import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { MODELS, type ModelName, modelVersion } from '../manifest.ts';

export const GPU_PROVIDERS = ['tensorrt', 'cuda'] as const;
export type GpuProvider = (typeof GPU_PROVIDERS)[number];
export type Provider = GpuProvider | 'cpu';

export const PROVIDER_REQUESTS = ['auto', 'cpu', ...GPU_PROVIDERS] as const;
export type ProviderRequest = (typeof PROVIDER_REQUESTS)[number];

/** The models that leave the CPU. */
export type ProviderPlan = Partial<Record<ModelName, GpuProvider>>;

/** The driver's version, and a Jetson's release and board. */
const HARDWARE_FILES = ['/proc/driver/nvidia/version', '/etc/nv_tegra_release', '/proc/device-tree/model'];
const CARDS_FOLDER = '/proc/driver/nvidia/gpus';

/** Where ONNX Runtime's binding lies, and so where it looks for its providers. */
export function bindingFolder(): string {
  const manifest = createRequire(import.meta.url).resolve('onnxruntime-node/package.json');
  return join(dirname(manifest), 'bin/napi-v6', process.platform, process.arch);
}

/** Goes by files, so that a box with no GPU loads and tries nothing. */
export function installedProviders(folder: string = bindingFolder()): GpuProvider[] {
  return GPU_PROVIDERS.filter((name) => existsSync(join(folder, `libonnxruntime_providers_${name}.so`)));
}

/** Changes with whatever a timing or a TensorRT engine depends on: the models, the runtime, the driver, the card. */
export function describeSetUp(folder: string = bindingFolder()): string {
  const cards = existsSync(CARDS_FOLDER) ? readdirSync(CARDS_FOLDER) : [];
  const read = (file: string): string => (existsSync(file) ? readFileSync(file, 'utf8') : '');
  const facts = [
    (Object.keys(MODELS) as ModelName[]).map(modelVersion),
    readdirSync(folder).map((file) => [file, statSync(join(folder, file)).size]),
    HARDWARE_FILES.map(read),
    cards.map((card) => /^Model:.*/m.exec(read(join(CARDS_FOLDER, card, 'information')))?.[0]),
  ];
  return createHash('sha256').update(JSON.stringify(facts)).digest('hex').slice(0, 16);
}

/** For a process that runs models on a GPU. */
export function gpuEnvironment(folder: string): Record<string, string> {
  return {
    // Thresholds were set in full precision, and recent cards round to 10 bits unless told not to.
    NVIDIA_TF32_OVERRIDE: '0',
    ORT_TENSORRT_ENGINE_CACHE_ENABLE: '1',
    ORT_TENSORRT_CACHE_PATH: join(folder, 'engines'),
    CUDA_CACHE_PATH: join(folder, 'kernels'),
  };
}

/** As staff see it: `cpu`, or for a mixture `cuda + cpu`. */
export function describeProviders(inUse: readonly Provider[]): string {
  return [...GPU_PROVIDERS, 'cpu' as const].filter((name) => inUse.includes(name)).join(' + ') || 'cpu';
}
