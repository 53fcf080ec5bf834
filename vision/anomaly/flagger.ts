import { randomUUID } from 'node:crypto';
import { modelVersion } from '../../models/manifest.ts';
import type { Flag } from '../../protocol/flag.ts';
import { type Behaviour, CLEAR, type Cues, type Direction, type Track, tracks } from './cue.ts';
import { type Episode, stepEpisode } from './episode.ts';

/** A behaviour that returns within this many seconds is a repeat, and joins the same group. */
const REPEAT_SECONDS = 300;
/** Short glances are lone until this many go the same way within the window. */
const GLANCES = { count: 4, windowSeconds: 20, minSeconds: 0.7 } as const;

interface Running {
  episode: Episode;
  /** Frames of each behaviour so far, by reason: the commonest names the flag. */
  readonly votes: Map<string, { behaviour: Behaviour; frames: number }>;
  flag?: Flag;
  /** Since when the look has gone another way than the flag says, without a break. */
  swung?: { toward: Direction; start: number };
}

function begin(behaviour: Behaviour, episode: Episode): Running {
  return { episode, votes: new Map([[behaviour.reason, { behaviour, frames: 1 }]]) };
}

function leader({ votes }: Running): Behaviour {
  return [...votes.values()].reduce((best, vote) => (vote.frames > best.frames ? vote : best)).behaviour;
}

/** When the look took its present direction, or `t` while that is the flag's own. */
function swingStart(running: Running, { toward }: Behaviour, t: number): number {
  const flagged = leader(running).toward;
  if (!toward || !flagged || toward === flagged) running.swung = undefined;
  else if (running.swung?.toward !== toward) running.swung = { toward, start: t };
  return running.swung?.start ?? t;
}

/** Merges the cues of single frames into flags. */
export class Flagger {
  private readonly running = new Map<Track, Running>();
  private readonly groups = new Map<string, { id: string; last: number }>();
  private glances: { reason: string; start: number }[] = [];

  /** The flags that this frame raised or ended. */
  step(cues: Cues, t: number, elapsed: number): Flag[] {
    return tracks.flatMap((track) => this.stepTrack(track, cues, t, elapsed));
  }

  /** Ends every open flag. */
  finish(t: number): Flag[] {
    const open = [...this.running.values()].flatMap(({ flag, episode }) =>
      flag ? [this.end(flag, Math.min(t, episode.last))] : [],
    );
    this.running.clear();
    return open;
  }

  private stepTrack(track: Track, cues: Cues, t: number, elapsed: number): Flag[] {
    const cue = cues[track] ?? CLEAR;
    const running = this.running.get(track);
    if (!running) {
      if (cue.level !== 'over') return [];
      this.running.set(track, begin(cue.behaviour, { start: t, last: t, overSeconds: 0, raised: false }));
      return [];
    }
    if (cue.level === 'over' && running.flag) {
      const start = swingStart(running, cue.behaviour, t);
      if (t - start >= cue.behaviour.timing.minSeconds) {
        const flags = [this.end(running.flag, start), this.raise(cue.behaviour, start)];
        const episode = { start, last: t, overSeconds: t - start, raised: true };
        this.running.set(track, { ...begin(cue.behaviour, episode), flag: flags[1] });
        return flags;
      }
    } else if (cue.level === 'clear') running.swung = undefined;
    if (cue.level === 'over' && !running.flag) {
      const frames = (running.votes.get(cue.behaviour.reason)?.frames ?? 0) + 1;
      running.votes.set(cue.behaviour.reason, { behaviour: cue.behaviour, frames });
    }
    const behaviour = leader(running);
    const { episode, event } = stepEpisode(running.episode, cue.level, t, elapsed, behaviour.timing);
    if (episode) {
      running.episode = episode;
      if (event === 'raised') running.flag = this.raise(behaviour, episode.start);
      return event === 'raised' && running.flag ? [running.flag] : [];
    }
    this.running.delete(track);
    if (running.flag) return [this.end(running.flag, running.episode.last)];
    return track === 'away' ? this.countGlance(behaviour, running.episode) : [];
  }

  private countGlance(behaviour: Behaviour, { start, last, overSeconds }: Episode): Flag[] {
    if (overSeconds < GLANCES.minSeconds) return [];
    const { reason } = behaviour;
    this.glances = [
      ...this.glances.filter((glance) => last - glance.start <= GLANCES.windowSeconds),
      { reason, start },
    ];
    const alike = this.glances.filter((glance) => glance.reason === reason);
    if (alike.length < GLANCES.count) return [];
    this.glances = [];
    const repeated: Behaviour = {
      ...behaviour,
      reason: `${reason}, briefly but again and again`,
      timing: { ...behaviour.timing, minSeconds: GLANCES.minSeconds },
      thresholds: { ...behaviour.thresholds, glances: GLANCES.count, windowSeconds: GLANCES.windowSeconds },
    };
    const flag = this.raise(repeated, alike[0].start);
    return [flag, this.end(flag, last)];
  }

  private raise({ kind, reason, priority, timing, thresholds, models }: Behaviour, start: number): Flag {
    const id = randomUUID();
    const earlier = this.groups.get(reason);
    const group = earlier && start - earlier.last <= REPEAT_SECONDS ? earlier.id : id;
    this.groups.set(reason, { id: group, last: start });
    return {
      id,
      group,
      kind,
      start,
      end: null,
      reason,
      priority,
      thresholds: { ...thresholds, minSeconds: timing.minSeconds },
      models: Object.fromEntries(models.map((name) => [name, modelVersion(name)])),
    };
  }

  private end(flag: Flag, end: number): Flag {
    this.groups.set(flag.reason, { id: flag.group, last: end });
    return { ...flag, end };
  }
}
