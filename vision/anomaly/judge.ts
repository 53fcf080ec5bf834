import type { Rules } from '../../protocol/rules.ts';
import type { Baseline } from '../gaze/baseline.ts';
import type { Observation } from '../observation.ts';
import { attentionCues, HEAD_LIMITS, isWatched, LOOK, type Look } from './attention.ts';
import { type Behaviour, CLEAR, type Cue, type Cues, cueAt } from './cue.ts';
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

export interface Evidence {
  readonly observation: Observation;
  /** Null without a face. */
  readonly look: Look | null;
  /** The last look before the face was lost. */
  readonly lastLook: Look | null;
  /** Bits between the hidden frame's dHash and the normal pose's, and the most that honest work reaches. */
  readonly hash: { readonly distance: number; readonly limit: number };
}

/** The paper's three verdicts on a single frame. */
export interface Anomaly {
  readonly dhash: boolean;
  readonly gaze: boolean;
  readonly combined: boolean;
}

function movementCue({ distance, limit }: Evidence['hash']): Cue {
  return cueAt(distance / limit, {
    kind: 'movement',
    reason: 'Moved far from their usual position',
    priority: 'low',
    // Longer than a look, so that a stretch passes and an act that has a better name gets that one.
    timing: { minSeconds: 2.5, gapSeconds: 2 },
    thresholds: { dhashBits: limit },
    models: ['face-mesh', 'person-mask'],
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

  const blind = observation.fault !== null && !look;
  const gaze =
    !blind && (isOver(candidate.away) || isOver(candidate.absent) || (isOver(candidate.down) && !look?.eyesShut));
  const dhash = !blind && hash.distance > hash.limit;
  const anomaly = { dhash, gaze, combined: dhash || gaze };
  if (observation.fault) return { cues: { camera: faultCue(observation.fault) }, anomaly };

  // A changed picture is `movement` only when nothing else, whether flagged or permitted, accounts for it.
  const unexplained = look && !Object.values({ ...attentionCues(look, baseline, STRICTEST), ...around }).some(isOver);
  const cues = { ...candidate, ...around, movement: unexplained ? movementCue(hash) : CLEAR };
  const watched = Object.entries(cues).filter(([, cue]) => !('behaviour' in cue) || isWatched(cue.behaviour, rules));
  return { cues: Object.fromEntries(watched), anomaly };
}

const STRICTEST: Rules = { hiding: 'avatar', paperAllowed: false, detectorsOff: [] };
