import { type Rules, rulesSchema } from '../../protocol/rules.ts';
import type { Baseline } from '../gaze/baseline.ts';
import { distance, type Point } from '../geometry.ts';
import type { NeutralPose, Observation } from '../observation.ts';
import { attentionCues, HEAD_LIMITS, LOOK, type Look } from './attention.ts';
import { type Behaviour, CLEAR, type Cue, type Cues, cueAt, isWatched } from './cue.ts';
import { faultCue, surroundingCues } from './surroundings.ts';

const ABSENT: Behaviour = {
  kind: 'absent',
  reason: 'Nobody was at the seat',
  priority: 'high',
  timing: { minSeconds: 2, gapSeconds: 2 },
  thresholds: {},
  models: ['face-near', 'face-far', 'person-mask'],
};

const FACE_UNSEEN: Behaviour = {
  kind: 'head-turned',
  reason: 'Their face was turned away or covered',
  priority: 'medium',
  timing: LOOK,
  thresholds: {},
  models: ['face-near', 'face-mesh', 'person-mask'],
};

const STRICTEST: Rules = rulesSchema.parse({});

export interface Evidence {
  readonly observation: Observation;
  /** Null without a face. */
  readonly look: Look | null;
  /** The last look before the face was lost. */
  readonly lastLook: Look | null;
  /** Where the candidate has been sitting lately. */
  readonly usual: NeutralPose;
  /** Bits between the hidden frame's dHash and the normal pose's, and the most that honest work reaches. */
  readonly hash: { readonly distance: number; readonly limit: number };
}

/** The paper's three verdicts on a single frame. */
export interface Anomaly {
  readonly dhash: boolean;
  readonly gaze: boolean;
  readonly combined: boolean;
}

/** Leaning on an elbow moves the head by up to about 10 cm; reaching to a bag or the next desk, by more. */
const MOVED_CM = 13;

/** The hash also changes for a raised hand or a neighbour, so the head itself must have moved. */
function movementCue({ observation, usual, hash }: Evidence): Cue {
  const { face, width, height } = observation;
  if (!face) return CLEAR;
  // Measured from the camera's axis, so that leaning straight in or back counts for nothing.
  const place = ({ centre, scale }: NeutralPose): Point => ({
    x: (centre.x - width / 2) / scale,
    y: (centre.y - height / 2) / scale,
  });
  return cueAt(Math.min(hash.distance / hash.limit, distance(place(face), place(usual)) / MOVED_CM), {
    kind: 'movement',
    reason: 'Moved far from their usual position',
    priority: 'low',
    timing: { minSeconds: 2, gapSeconds: 2 },
    thresholds: { dhashBits: hash.limit, movedCm: MOVED_CM },
    models: ['face-mesh'],
  });
}

function candidateCues({ observation, look, lastLook }: Evidence, baseline: Baseline, rules: Rules): Cues {
  if (look) return attentionCues(look, baseline, rules);
  if (!observation.body) return { absent: { level: 'over', behaviour: ABSENT } };
  const bentOverPaper =
    rules.paperAllowed &&
    lastLook &&
    -lastLook.head.pitch > Math.max(HEAD_LIMITS.keyboardDegrees, Math.abs(lastLook.head.yaw));
  return bentOverPaper ? {} : { away: { level: 'over', behaviour: FACE_UNSEEN } };
}

/** What one frame shows, before time is taken into account. */
export function judge(evidence: Evidence, baseline: Baseline, rules: Rules): { cues: Cues; anomaly: Anomaly } {
  const { observation, look, hash } = evidence;
  const candidate = candidateCues(evidence, baseline, rules);
  const around = surroundingCues(observation, baseline.neutral, rules);
  const isOver = (cue?: Cue): boolean => cue?.level === 'over';

  const blinking = look?.eyesShut && -look.head.pitch < HEAD_LIMITS.keyboardDegrees;
  const blind = observation.fault !== null && !look;
  const gaze = !blind && (isOver(candidate.away) || isOver(candidate.absent) || (isOver(candidate.down) && !blinking));
  const dhash = !blind && hash.distance > hash.limit;
  const anomaly = { dhash, gaze, combined: dhash || gaze };
  if (observation.fault) return { cues: { camera: faultCue(observation.fault) }, anomaly };

  // A changed picture is `movement` only when nothing else, whether flagged or permitted, accounts for it.
  const unexplained = look && !Object.values({ ...attentionCues(look, baseline, STRICTEST), ...around }).some(isOver);
  const cues = { ...candidate, ...around, movement: unexplained ? movementCue(evidence) : CLEAR };
  const watched = Object.entries(cues).filter(([, cue]) => isWatched(cue, rules));
  return { cues: Object.fromEntries(watched), anomaly };
}
