import { type Flag, flagKinds } from '../../protocol/flag.ts';
import type { Report, SignalName } from '../../protocol/report.ts';
import { kindInWords } from './wording.ts';

/** One row of the timeline: a `curve` of measurements, or `bars` for counts and yes-or-no. */
export interface Lane {
  readonly label: string;
  readonly style: 'curve' | 'bars';
  /** The name of a colour in the theme. */
  readonly colour: string;
  readonly values: readonly (number | null)[];
  /** The values at the lane's foot and top. */
  readonly range: readonly [number, number];
  readonly limits: readonly number[];
  /** True for the first lane on a subject. */
  readonly opensGroup?: boolean;
  reading(frame: number): string;
}

export const LANE_PIXELS = { curve: 58, bars: 24 } as const;

export function framesOf({ start, end }: Flag, fps: number): [first: number, last: number] {
  return [Math.round(start * fps), Math.round((end ?? start) * fps)];
}

function extent(values: readonly (number | null)[], low: number, high: number): [number, number] {
  return values.reduce<[number, number]>(
    ([lowest, highest], value) => [Math.min(lowest, value ?? lowest), Math.max(highest, value ?? highest)],
    [low, high],
  );
}

function yesOrNo(label: string, colour: string, values: Lane['values']): Lane {
  const reading = (frame: number): string => (values[frame] ? 'yes' : 'no');
  return { label, style: 'bars', colour, values, range: [0, 1], limits: [], reading };
}

function flagLanes({ flags, fps, faults }: Report): Lane[] {
  return flagKinds.flatMap((kind) => {
    const ofKind = flags.filter((flag) => flag.kind === kind);
    if (ofKind.length === 0) return [];
    const values = faults.map(() => 0);
    for (const [first, last] of ofKind.map((flag) => framesOf(flag, fps))) values.fill(1, first, last + 1);
    return yesOrNo(`⚑ ${kindInWords(kind)}`, kind === 'camera-fault' ? 'technical' : 'danger', values);
  });
}

export function lanesOf(report: Report): Lane[] {
  const { signals, faults } = report;
  function curve(name: SignalName, label: string, usual: [number, number], show: (value: number) => string): Lane {
    const [values, limits] = [signals[name], report.limits[name] ?? []];
    const range = extent(values, ...extent(limits, ...usual));
    const reading = (frame: number): string => (values[frame] === null ? '–' : show(values[frame]));
    return { label, style: 'curve', colour: 'accent', values, range, limits, reading };
  }
  function count(name: SignalName, label: string, colour: string, usualMost: number): Lane {
    const values = signals[name];
    const range = extent(values, 0, usualMost);
    return { label, style: 'bars', colour, values, range, limits: [], reading: (frame) => `${values[frame]}` };
  }
  const degrees = (value: number): string => `${Math.round(value)}°`;
  const screens = (value: number): string => value.toFixed(2);
  const gazeY = curve('gazeY', 'Gaze y', [0, 1], screens);
  const faulty = faults.map((fault) => (fault ? 1 : 0));

  const groups: Lane[][] = [
    flagLanes(report),
    [
      yesOrNo('Anomaly: combined', 'warning', signals.combinedAnomaly),
      yesOrNo('Anomaly: gaze', 'warning', signals.gazeAnomaly),
      yesOrNo('Anomaly: dHash', 'warning', signals.dhashAnomaly),
    ],
    [
      curve('gazeX', 'Gaze x', [0, 1], screens),
      // Upside down, so that looking down goes down.
      { ...gazeY, range: [gazeY.range[1], gazeY.range[0]] },
      curve('yaw', 'Head yaw', [-20, 20], degrees),
      curve('pitch', 'Head pitch', [-20, 20], degrees),
      curve('roll', 'Head roll', [-20, 20], degrees),
      curve('dhashDistance', 'dHash distance', [0, 1], (value) => `${value} bits`),
    ],
    [
      count('faces', 'Faces', 'good', 2),
      count('hands', 'Hands', 'good', 2),
      count('phones', 'Phones', 'warning', 1),
      count('books', 'Books', 'warning', 1),
      { ...yesOrNo('Camera fault', 'technical', faulty), reading: (frame) => faults[frame] ?? 'none' },
    ],
  ];
  return groups.flatMap((lanes) => lanes.map((lane, index) => ({ ...lane, opensGroup: index === 0 })));
}
