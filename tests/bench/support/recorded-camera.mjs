// Preloaded into an agent's worker, it has OpenCV read a video file, in a loop and at its own pace, for a camera.
import { createRequire } from 'node:module';

const CAP_FFMPEG = 1900;
const FRAME_MS = 100;

if (process.send) {
  const { OPENCV_ADDON } = await import('../../../dist/provisioning/setup/paths.js');
  process.env.OPENCV4NODEJS_DISABLE_EXTERNAL_MEM_TRACKING = '1';
  const cv = createRequire(import.meta.url)(OPENCV_ADDON);
  const { VideoCapture } = cv;
  cv.VideoCapture = class {
    #frames = 0;
    #startMs;
    constructor(path) {
      this.video = new VideoCapture(path, CAP_FFMPEG);
    }
    set() {}
    get() {
      return this.#frames * FRAME_MS;
    }
    readAsync(done) {
      this.#startMs ??= performance.now();
      const read = () =>
        this.video.readAsync((error, image) => {
          if (!image.empty) return done(error, image);
          this.video.set(cv.CAP_PROP_POS_FRAMES, 0);
          read();
        });
      setTimeout(read, Math.max(0, this.#startMs + ++this.#frames * FRAME_MS - performance.now()));
    }
    release() {
      this.video.release();
    }
  };
}
