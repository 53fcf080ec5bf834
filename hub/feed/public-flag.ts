import { MODELS } from '../../models/manifest.ts';
import type { FeedFlag } from '../../protocol/feed-messages.ts';
import type { Priority, ReviewFlag } from '../../protocol/flag.ts';
import type { GazeTrace } from '../../protocol/gaze-trace.ts';
import type { SourceFlag } from './port.ts';
import { isInVocabulary } from './vocabulary.ts';

/** What proctors read in place of a reason with words outside the vocabulary. */
const stockReasons: Record<ReviewFlag['kind'], string> = {
  'gaze-off-screen': 'Looked off the screen',
  'head-turned': 'Turned their head away from the screen',
  movement: 'Moved far from their usual position',
  absent: 'Nobody was at the seat',
  'second-person': 'A second person was in view',
  phone: 'A phone was in view',
  book: 'A book or notes were in view',
  'camera-fault': 'Not monitored: the camera has a fault',
  manual: 'A proctor or invigilator asked for a review',
};

/** Finer figures tell a proctor nothing, and could tell one seat's clock or calibration from another's. */
const tenths = (seconds: number): number => Math.round(seconds * 10) / 10;
const threeDigits = (value: number): number => Number(value.toPrecision(3));

function priorityOf({ kind, priority }: ReviewFlag): Priority {
  if (kind === 'camera-fault') return 'technical';
  return priority === 'technical' ? 'low' : priority;
}

function isKnownModel([name, version]: [string, string]): boolean {
  return Object.hasOwn(MODELS, name) && new RegExp(`^${name}@[0-9a-f]{12}$`).test(version);
}

/** Within the clip, in order, and no finer than ten points a second: a seat's exact frame times could mark it out. */
export function publicGaze(trace: GazeTrace, clipSeconds: number): GazeTrace {
  const points = new Map(trace.map(([at, x, y]) => [tenths(at), [x, y]]));
  return [...points]
    .filter(([at]) => at <= tenths(clipSeconds))
    .sort(([a], [b]) => a - b)
    .map(([at, [x, y]]) => [at, x, y]);
}

/** All that proctors may know of a flag. */
export function publicFlag(stored: SourceFlag): FeedFlag {
  const { reported, clip } = stored;
  return {
    id: stored.id,
    group: stored.group,
    pseudonym: stored.pseudonym,
    revision: stored.revision,
    kind: reported.kind,
    priority: priorityOf(reported),
    start: tenths(reported.start),
    end: reported.end === null ? null : tenths(reported.end),
    interrupted: stored.interrupted,
    reason: isInVocabulary(reported.reason) ? reported.reason : stockReasons[reported.kind],
    thresholds: Object.fromEntries(
      Object.entries(reported.thresholds)
        .filter(([name]) => isInVocabulary(name))
        .map(([name, value]) => [name, threeDigits(value)]),
    ),
    models: Object.fromEntries(Object.entries(reported.models).filter(isKnownModel)),
    clip: clip && { mode: clip.mode, start: tenths(clip.start), end: tenths(clip.end) },
    verdict: stored.verdict,
  };
}
