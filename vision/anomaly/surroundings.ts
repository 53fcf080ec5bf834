import type { Rules } from '../../protocol/rules.ts';
import { faceSize } from '../face/seat.ts';
import { distance } from '../geometry.ts';
import type { CameraFault, NeutralPose, Observation, SeenObject } from '../observation.ts';
import { type Behaviour, CLEAR, type Cue, type Cues, cueAt, strongest } from './cue.ts';

const FAULT_REASONS: Record<CameraFault, string> = {
  covered: 'Not monitored: the camera is covered',
  dark: 'Not monitored: the picture is dark, or the camera is covered',
  frozen: 'Not monitored: the picture is frozen',
  unplugged: 'Not monitored: the camera is unplugged or sends no picture',
};

export function faultCue(fault: CameraFault): Cue {
  const timing = { minSeconds: 1.5, gapSeconds: 3 };
  const reason = FAULT_REASONS[fault];
  return {
    level: 'over',
    behaviour: { kind: 'camera-fault', reason, priority: 'technical', timing, thresholds: {}, models: [] },
  };
}

/** Chin to brow, as the detector boxes a face. */
const FACE_CM = 16;
/** A face this large against the candidate's is under a metre from a camera that is 55 cm from the candidate. */
const CLOSE_SIZE_SHARE = 0.6;
/** Between heads. The next desk is at least this far away; someone who reads along is nearer. */
const CLOSE_ASIDE_CM = 75;

const SECOND_PERSON: Behaviour = {
  kind: 'second-person',
  reason: 'A second person stayed close to the candidate',
  priority: 'high',
  // Walking through the picture takes under two seconds.
  timing: { minSeconds: 2.4, gapSeconds: 3, pendingGapSeconds: 1.2 },
  thresholds: { faceSizeShare: CLOSE_SIZE_SHARE, asideCm: CLOSE_ASIDE_CM },
  models: ['face-far'],
};

function objectBehaviour(kind: SeenObject['label'], reason: string, priority: Behaviour['priority']): Behaviour {
  // The detector looks twice a second once it has seen something, so this takes three sightings.
  return {
    kind,
    reason,
    priority,
    timing: { minSeconds: 1, gapSeconds: 3, pendingGapSeconds: 1.7 },
    thresholds: {},
    models: ['objects'],
  };
}

const PHONE = objectBehaviour('phone', 'A phone was in view', 'high');
const BOOK = objectBehaviour('book', 'A book or notes were in view', 'medium');

export function surroundingCues(observation: Observation, neutral: NeutralPose, rules: Rules): Cues {
  // Leaning back must not make a neighbour look close, nor leaning in make a helper look far.
  const ownSize = FACE_CM * neutral.scale;
  const closeness = observation.others.map((other) => {
    const asideCm = (distance(other, observation.face?.centre ?? neutral.centre) * FACE_CM) / faceSize(other);
    return cueAt(Math.min(faceSize(other) / ownSize / CLOSE_SIZE_SHARE, CLOSE_ASIDE_CM / asideCm), SECOND_PERSON);
  });
  const sighting = (behaviour: Behaviour): Cue =>
    observation.objects.some(({ label }) => label === behaviour.kind) ? { level: 'over', behaviour } : CLEAR;
  return {
    'second-person': strongest(closeness),
    phone: sighting(PHONE),
    book: rules.paperAllowed ? CLEAR : sighting(BOOK),
  };
}
