import type { Readiness } from '../../protocol/readiness.ts';
import type { Finding, ReadinessCheck, SeatReadiness } from '../../protocol/staff-day.ts';

/** Rules of thumb, set well inside what stops a seat from working. */
const limits = {
  /** Mean grey level, of 255. Outside these a face has little contrast left. */
  light: { dark: 25, dim: 60, glaring: 215 },
  /** The pipeline aims at 10. Below 4, a glance of two seconds has too few frames to be told from noise. */
  framesPerSecond: { fault: 4, warning: 8 },
  /** Clips wait on the seat's disk while the hub is away. */
  diskGiB: { fault: 0.5, warning: 2 },
  /** Most processors throttle between these. */
  celsius: { warning: 80, fault: 90 },
  /** The hub corrects flags' times, but sign-on pages refuse a clock that is minutes out. */
  clockSeconds: { warning: 10, fault: 120 },
};

const unmeasured: Finding = { level: 'unknown', value: 'Not measured' };

function graded(value: string, fix: string, isFault: boolean, isWarning = false): Finding {
  return isFault || isWarning ? { level: isFault ? 'fault' : 'warning', value, fix } : { level: 'fine', value };
}

function measured<Value>(value: Value | null, judge: (value: Value) => Finding): Finding {
  return value === null ? unmeasured : judge(value);
}

function lightFinding(level: number): Finding {
  const { dark, dim, glaring } = limits.light;
  if (level > glaring)
    return graded('Glaring', 'Close the blinds, or turn the camera away from the light.', false, true);
  const value = level < dark ? 'Dark' : level < dim ? 'Dim' : 'Good';
  return graded(value, 'Uncover the lens, or add light in front of the candidate.', level < dark, level < dim);
}

function examFinding(reach: Readiness['reach']): Finding {
  if (reach.length === 0) return { level: 'unknown', value: 'No address' };
  const missed = reach.filter(({ reached }) => !reached).map(({ host }) => host);
  const fix = `Check the sitting's addresses, then ask IT staff to let the seat reach ${missed.join(', ')}.`;
  return graded(missed.length > 0 ? 'Not reached' : 'Reached', fix, missed.length > 0);
}

/** `clockSeconds` is how far the seat's clock is from the hub's. */
export function judgeReadiness(readiness: Readiness, clockSeconds: number): Record<ReadinessCheck, Finding> {
  const { camera, light, framesPerSecond, provider, diskFreeBytes, displays, temperatureCelsius, reach } = readiness;
  const off = Math.round(Math.abs(clockSeconds));
  return {
    camera: graded(
      camera.working ? 'Working' : 'Not working',
      `Plug the camera in again, or swap it. ${camera.problem ?? ''}`.trim(),
      !camera.working,
    ),
    light: measured(light, lightFinding),
    frameRate: measured(framesPerSecond, (rate) => {
      const { fault, warning } = limits.framesPerSecond;
      const fix = 'Restart the box. If it stays slow, add light, since a camera slows in the dark, or call IT staff.';
      return graded(`${rate.toFixed(1)} fps`, fix, rate < fault, rate < warning);
    }),
    provider: measured(provider, (value) => {
      const fix = `The seat works without its GPU. Tell IT staff: ${readiness.providerProblem}`;
      return graded(value, fix, false, Boolean(readiness.providerProblem));
    }),
    clock: graded(
      off === 0 ? 'In step' : `${off < 120 ? `${off} s` : `${Math.round(off / 60)} min`} out`,
      "Ask IT staff to set the box's clock. The exam's sign-on may refuse it.",
      off > limits.clockSeconds.fault,
      off > limits.clockSeconds.warning,
    ),
    disk: measured(diskFreeBytes, (bytes) => {
      const [gib, { fault, warning }] = [bytes / 2 ** 30, limits.diskGiB];
      const fix = "Ask IT staff to free space on the box's disk.";
      return graded(`${gib.toFixed(gib < 10 ? 1 : 0)} GiB`, fix, gib < fault, gib < warning);
    }),
    displays: measured(displays, (count) =>
      graded(
        String(count),
        count > 1 ? 'Unplug all screens but one.' : "Check the screen's cable.",
        false,
        count !== 1,
      ),
    ),
    temperature: measured(temperatureCelsius, (celsius) => {
      const { fault, warning } = limits.celsius;
      return graded(`${Math.round(celsius)} °C`, "Clear the box's vents.", celsius >= fault, celsius >= warning);
    }),
    exam: examFinding(reach),
  };
}

export function stateOf(findings: Record<ReadinessCheck, Finding>): SeatReadiness['state'] {
  const levels = Object.values(findings).map(({ level }) => level);
  return levels.includes('fault') ? 'fault' : levels.includes('warning') ? 'warning' : 'ready';
}
