import { createRequire } from 'node:module';
import { UserError } from '../../protocol/user-error.ts';
import { OPENCV_ADDON } from '../../provisioning/setup/paths.ts';
import type { Picture, RawFrame } from '../../vision/frame.ts';
import { type CaptureSize, type FrameSource, sourceOf } from './frames.ts';
import { type Lent, PixelPool } from './pixel-pool.ts';

/** The part of @u4/opencv4nodejs that is used. The package is optional, so its own types may not be installed. */
interface OpenCv {
  readonly VideoCapture: new (device: string, backend: number) => Capture;
  /** It shares the buffer's memory. */
  readonly Mat: new (
    rows: number,
    cols: number,
    type: number,
    pixels: Buffer,
  ) => Mat;
  readonly CV_8UC3: number;
  readonly CAP_PROP_FRAME_WIDTH: number;
  readonly CAP_PROP_FRAME_HEIGHT: number;
  readonly CAP_PROP_FPS: number;
  readonly CAP_PROP_POS_MSEC: number;
  readonly COLOR_BGR2RGB: number;
  readonly INTER_AREA: number;
}

interface Capture {
  get(property: number): number;
  set(property: number, value: number): boolean;
  readAsync(done: (error: unknown, image?: Mat) => void): void;
  release(): void;
}

interface Mat {
  readonly empty: boolean;
  readonly rows: number;
  readonly cols: number;
  resize(rows: number, cols: number, fx: number, fy: number, interpolation: number): Mat;
  cvtColor(code: number): Mat;
  copyTo(target: Mat): Mat;
  release(): void;
}

/** OpenCV's `CAP_V4L2` and `CAP_FFMPEG`. Left to choose, it would also try the name as a GStreamer pipeline. */
const BACKENDS = { v4l2: 200, ffmpeg: 1900 } as const;

function loadOpenCv(): OpenCv {
  // Its warnings would turn one clear line into several.
  process.env.OPENCV_LOG_LEVEL ??= 'OFF';
  // Images are released by hand, so its allocator need not report each one to the garbage collector.
  process.env.OPENCV4NODEJS_DISABLE_EXTERNAL_MEM_TRACKING ??= '1';
  // The package's own entry point prints to standard output and looks for the addon inside node_modules.
  try {
    return createRequire(import.meta.url)(OPENCV_ADDON);
  } catch {
    throw new UserError('The camera addon does not load with this OpenCV. Run "npm run build:camera".');
  }
}

/** False too where the addon was compiled against an OpenCV that this machine lacks. */
export function hasOpenCv(): boolean {
  try {
    return Boolean(loadOpenCv());
  } catch {
    return false;
  }
}

/** Frames thinned to `fps` by the driver's own time stamps. A camera has no end, so any end throws `failure`. */
export function captureWithOpenCv(
  device: string,
  fps: number,
  backend: keyof typeof BACKENDS,
  size: CaptureSize,
  failure: (frames: number) => Error,
): FrameSource {
  async function* frames(): AsyncGenerator<RawFrame> {
    const cv = loadOpenCv();
    let capture: Capture;
    try {
      capture = new cv.VideoCapture(device, BACKENDS[backend]);
    } catch {
      throw failure(0);
    }
    try {
      capture.set(cv.CAP_PROP_FRAME_WIDTH, size.width);
      capture.set(cv.CAP_PROP_FRAME_HEIGHT, size.height);
      capture.set(cv.CAP_PROP_FPS, fps);
      const pool = new PixelPool();
      let startMs: number | undefined;
      let nextTick = 0;
      for (;;) {
        const image = await new Promise<Mat | undefined>((resolve) => capture.readAsync((_, mat) => resolve(mat)));
        if (!image || image.empty) throw failure(nextTick);
        const ms = capture.get(cv.CAP_PROP_POS_MSEC);
        startMs ??= ms;
        const tick = Math.round(((ms - startMs) / 1000) * fps);
        const picture = tick >= nextTick ? toPicture(cv, image, size.width, pool) : null;
        image.release();
        if (!picture) continue;
        nextTick = tick + 1;
        yield { kind: 'raw', t: tick / fps, ...picture };
      }
    } finally {
      capture.release();
    }
  }
  const reading = frames();
  // `return` waits for a read in progress: releasing the device under it would crash the process.
  return sourceOf(reading, { release: async () => void (await reading.return(undefined)) });
}

function toPicture(cv: OpenCv, image: Mat, longSide: number, pool: PixelPool): Picture & Lent {
  const shrink = Math.min(1, longSide / Math.max(image.cols, image.rows));
  const [width, height] = [Math.round(image.cols * shrink), Math.round(image.rows * shrink)];
  const fitted = shrink < 1 ? image.resize(height, width, 0, 0, cv.INTER_AREA) : image;
  const converted = fitted.cvtColor(cv.COLOR_BGR2RGB);
  const picture = pool.lend(width, height);
  converted.copyTo(new cv.Mat(height, width, cv.CV_8UC3, picture.rgb));
  converted.release();
  fitted.release();
  return picture;
}
