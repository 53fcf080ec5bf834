import { readSeatSettings, runFolderOf, type SeatSettings } from '../../agent/config.ts';
import { startInference } from '../../agent/inference/inference.ts';
import { SEAT_MODELS } from '../../agent/inference/trials.ts';
import { probeCamera } from '../../agent/readiness/camera.ts';
import type { CameraReadiness } from '../../agent/readiness/camera-meter.ts';
import { probeMachine } from '../../agent/readiness/machine.ts';
import { readStanding } from '../../agent/run-files.ts';
import { isBusy, readEnrolment } from '../../agent/seat-status.ts';
import { judgeReadiness } from '../../hub/day/readiness-rules.ts';
import type { Finding } from '../../protocol/staff-day.ts';
import { becomeOwnerOf } from '../become-owner.ts';
import { checkCameraList, judgeCamera, shotOf } from './camera.ts';
import { type Check, expiry, fail, failure, ok, skipped, warn } from './check.ts';
import { checkModels, checkOwnClock, SET_CLOCK } from './machine.ts';
import { checkWayToHub, ENROL_AGAIN } from './way-to-hub.ts';

const RESULTS = { fine: 'ok', warning: 'warn', fault: 'fail', unknown: 'skipped' } as const;
const UNSEEN: CameraReadiness = {
  camera: { working: true, problem: null },
  light: null,
  framesPerSecond: null,
  provider: null,
};
const SEE_GPU = 'Check "nvidia-smi" and docs/gpu.md, then restart the agent.';
const IN_A_SITTING = fail(
  'sitting',
  'A sitting is under way at this seat, so the camera and the models were left alone.',
  'Run this again once the candidate has left and the box is closed for check-in.',
);

/** The limits are the readiness board's. Its advice is for invigilators, so `fix` may replace it. */
function fromBoard(name: string, finding: Finding, fix?: string): Check {
  return {
    name,
    result: RESULTS[finding.level],
    detail: finding.value,
    fix: finding.fix ? (fix ?? finding.fix) : null,
  };
}

/** All that would disturb a candidate, or see one. */
async function checkSight(settings: SeatSettings): Promise<{ checks: Check[]; reading: CameraReadiness }> {
  const refusal = { checks: [IN_A_SITTING], reading: UNSEEN };
  if (isBusy(settings)) return refusal;
  const { input } = settings;
  const [list, shot] = [await checkCameraList(input), await shotOf(input)];
  const models = await checkModels(SEAT_MODELS);
  let refused: Check | undefined;
  const inference = await startInference(settings, (message) => console.error(message)).catch((error): undefined => {
    refused = failure('provider', error, SEE_GPU);
  });
  // The providers' trials may have taken minutes.
  if (isBusy(settings)) return refusal;
  const reading = await probeCamera(input, undefined, inference);
  const agent = readStanding(runFolderOf(settings));
  const problem = inference?.problem ?? (agent?.running ? agent.providerProblem : null);
  const inUse = reading.provider ?? 'none';
  const accelerator = refused ?? (problem ? warn('provider', `${inUse}: ${problem}`, SEE_GPU) : ok('provider', inUse));
  return { checks: [models, accelerator, list, ...judgeCamera(shot, reading)], reading };
}

export async function checkSeat(config: string | undefined): Promise<Check[]> {
  let settings: SeatSettings;
  try {
    settings = await readSeatSettings(config);
  } catch (error) {
    return [failure('config', error, 'See docs/agent.md.')];
  }
  becomeOwnerOf(settings.directory);
  const { checks, reading } = await checkSight(settings);
  const [enrolment, agent] = [await readEnrolment(settings), readStanding(runFolderOf(settings))];
  const clockSeconds = agent?.connected ? agent.clockSeconds : null;
  const board = judgeReadiness(
    { ...reading, ...(await probeMachine(settings.directory)), reach: [] },
    clockSeconds ?? 0,
  );
  return [
    ok('config', config ?? 'No file, so every setting has its default.'),
    ...checks,
    fromBoard('light', board.light),
    fromBoard('frame rate', board.frameRate, 'Add light, since a camera slows in the dark, and stop other programs.'),
    clockSeconds === null ? await checkOwnClock(enrolment?.fromMs) : fromBoard('clock', board.clock, SET_CLOCK),
    enrolment
      ? expiry('certificate', `Seat ${enrolment.seat}'s`, enrolment.untilMs, ENROL_AGAIN)
      : fail('certificate', `${settings.credentialsFile} is missing, damaged or closed to this user.`, ENROL_AGAIN),
    fromBoard('disk', board.disk, `Free some space under ${settings.directory}.`),
    fromBoard('displays', board.displays),
    fromBoard('temperature', board.temperature),
    enrolment ? await checkWayToHub(enrolment, agent) : skipped('hub', 'The box is not enrolled.'),
  ];
}
