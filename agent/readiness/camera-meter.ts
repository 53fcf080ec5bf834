import type { Readiness } from '../../protocol/readiness.ts';
import { liveClock } from '../capture/live.ts';
import type { Report } from '../worker/messages.ts';

export type CameraReadiness = Pick<Readiness, 'camera' | 'light' | 'framesPerSecond' | 'provider'>;

/** Long enough to smooth over a slow frame. */
const WINDOW_SECONDS = 3;
const PROBLEM_LENGTH = 300;

/** Tells from a worker's reports how its camera is doing. It keeps no picture. */
export class CameraMeter {
  #frames: { at: number; light: number | null }[] = [];
  #problem: string | null = null;
  #provider: string | null = null;

  get hasProblem(): boolean {
    return this.#problem !== null;
  }

  take(report: Report, at: number = liveClock()): void {
    if (report.type === 'problem') this.#problem = report.message.slice(0, PROBLEM_LENGTH);
    else if (report.type === 'loaded' || report.type === 'fell-back') this.#provider = report.provider;
    else if (report.type === 'camera-lost') {
      this.#frames = [];
      this.#problem ??= 'The camera has stopped sending pictures.';
    } else if (['frame', 'card-sight', 'face-sight', 'cue'].includes(report.type)) {
      const judged = report.type === 'frame' ? report : undefined;
      this.#frames = [...this.#recent(at), { at, light: judged?.light ?? null }];
      this.#problem = judged?.cameraFault ? 'The picture is covered, frozen or too dark.' : null;
    }
  }

  /** A check-in's frames show that the camera works, but not how fast an exam would be analysed. */
  read(now: number = liveClock()): CameraReadiness {
    const frames = this.#recent(now);
    const judged = frames.filter(({ light }) => light !== null);
    const problem = this.#problem ?? (frames.length === 0 ? 'The camera has given no picture yet.' : null);
    const seconds = judged.length > 1 ? judged[judged.length - 1].at - judged[0].at : 0;
    return {
      camera: { working: problem === null, problem },
      light: judged.at(-1)?.light ?? null,
      framesPerSecond: seconds > 0 ? (judged.length - 1) / seconds : null,
      provider: this.#provider,
    };
  }

  #recent(now: number): { at: number; light: number | null }[] {
    return this.#frames.filter(({ at }) => now - at <= WINDOW_SECONDS);
  }
}
