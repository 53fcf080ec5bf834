import type { Readiness } from '../../protocol/readiness.ts';
import type { Input } from '../config.ts';
import type { Inference } from '../inference/inference.ts';
import { probeCamera } from './camera.ts';
import type { CameraMeter, CameraReadiness } from './camera-meter.ts';
import { probeMachine } from './machine.ts';
import { probeReach } from './reach.ts';

export interface CheckedSeat {
  readonly input: Input;
  readonly inference: Inference;
  readonly directory: string;
  /** Of the check-in or attempt that holds the camera, if one does. */
  meter(): CameraMeter | undefined;
}

/** Answers the hub's readiness checks, and never takes the camera from a candidate. */
export class ReadinessCheck {
  readonly #seat: CheckedSeat;
  #probe: { stop: AbortController; reading: Promise<CameraReadiness> } | undefined;

  constructor(seat: CheckedSeat) {
    this.#seat = seat;
  }

  async run(urls: readonly string[]): Promise<Readiness> {
    const probes = [this.#camera(), probeMachine(this.#seat.directory), probeReach(urls)] as const;
    const [camera, machine, reach] = await Promise.all(probes);
    return { ...camera, ...machine, reach, providerProblem: this.#seat.inference.problem };
  }

  /** Resolves when the camera is free. */
  async giveWay(): Promise<void> {
    this.#probe?.stop.abort();
    await this.#probe?.reading;
  }

  async #camera(): Promise<CameraReadiness> {
    const meter = this.#seat.meter();
    if (meter) return meter.read();
    if (!this.#probe) {
      const stop = new AbortController();
      const reading = probeCamera(this.#seat.input, stop.signal, this.#seat.inference).finally(() => {
        this.#probe = undefined;
      });
      this.#probe = { stop, reading };
    }
    return this.#probe.reading;
  }
}
