import type { Flag } from '../../protocol/flag.ts';
import { type Report, type SignalName, signalNames } from '../../protocol/report.ts';
import type { RawFrame } from '../../vision/frame.ts';
import type { FrameResult } from '../../vision/pipeline.ts';

function rounded(value: number, decimals: number): number {
  return Number(value.toFixed(decimals));
}

/** What an analysis keeps of each frame. Pixels and landmarks are not among it. */
export class Findings {
  /** The lines of frames.jsonl. */
  readonly lines: string[] = [];
  readonly signals = Object.fromEntries(signalNames.map((name) => [name, []])) as unknown as Report['signals'];
  readonly faults: Report['faults'] = [];
  readonly files: string[] = [];
  readonly #flags = new Map<string, Flag>();

  add({ t, file }: Pick<RawFrame, 't' | 'file'>, result: FrameResult): void {
    const { observation, anomaly } = result;
    const { face, others, hands, objects, fault } = observation;
    const faces = others.length + (face ? 1 : 0);
    const head = face && {
      yaw: rounded(face.head.yaw, 2),
      pitch: rounded(face.head.pitch, 2),
      roll: rounded(face.head.roll, 2),
    };
    const gaze = result.gaze && { x: rounded(result.gaze.x, 4), y: rounded(result.gaze.y, 4) };
    const { dhash, gaze: gazeAnomaly, combined } = anomaly;
    const line = { t: rounded(t, 3), file, faces, head, gaze, anomaly: { dhash, gaze: gazeAnomaly, combined } };
    this.lines.push(`${JSON.stringify(line)}\n`);

    const values: Record<SignalName, number | undefined> = {
      yaw: head?.yaw,
      pitch: head?.pitch,
      roll: head?.roll,
      gazeX: gaze?.x,
      gazeY: gaze?.y,
      dhashDistance: result.signals.dhashDistance,
      faces,
      hands: hands.length,
      phones: objects.filter(({ label }) => label === 'phone').length,
      books: objects.filter(({ label }) => label === 'book').length,
      dhashAnomaly: Number(dhash),
      gazeAnomaly: Number(gazeAnomaly),
      combinedAnomaly: Number(combined),
    };
    for (const name of signalNames) this.signals[name].push(values[name] ?? null);
    this.faults.push(fault);
    if (file !== undefined) this.files.push(file);
    this.addFlags(result.flags);
  }

  /** A flag that has ended takes the place of itself as it was raised. */
  addFlags(flags: readonly Flag[]): void {
    for (const flag of flags) {
      const end = flag.end === null ? null : rounded(flag.end, 3);
      this.#flags.set(flag.id, { ...flag, start: rounded(flag.start, 3), end });
    }
  }

  get flags(): Flag[] {
    return [...this.#flags.values()].sort((a, b) => a.start - b.start);
  }
}
