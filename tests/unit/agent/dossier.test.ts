import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  amend,
  type Dossier,
  type DossierEvent,
  newDossier,
  type Question,
  questionOf,
  stepOf,
} from '../../../agent/checkin/dossier.ts';
import { CodeLock } from '../../../agent/checkin/offline-admission.ts';
import { taskOf, viewOf } from '../../../agent/checkin/views.ts';
import type { Consent, Standing } from '../../../protocol/checkin.ts';
import { readBody, writeBody } from '../../../protocol/checkin-bodies.ts';
import { makeVerifier, newOfflineCode } from '../../../protocol/codes.ts';

const FACE: Standing = { step: 'face', needsPortrait: false };
const begun = (choice: Consent['choice'] = 'agreed') => newDossier({ choice, noticeVersion: 1 }, 0);
const given = (dossier: Dossier, ...events: DossierEvent[]) =>
  events.reduce((now, event) => amend(now, event, 0), dossier);
const typed: DossierEvent = { type: 'enter', text: 'S1' };
const reading: DossierEvent = { type: 'card-reading', reading: { kind: 'code', codes: ['S1'] } };

function answered(dossier: Dossier, kind: Question['kind'], standing: Standing = { step: 'unidentified' }) {
  const question = questionOf(dossier) as Question;
  expect(question.kind).toBe(kind);
  return given(dossier, { type: 'answered', question, standing });
}

function challenged(dossier: Dossier, outcome: 'passed' | 'failed') {
  const liveness = { method: 'turn-and-look', outcome } as const;
  const run = dossier.challenges + 1;
  const shown = { type: 'challenged', run, liveness, crops: [Buffer.from('crop')], card: null } as const;
  return given(dossier, { type: 'challenge', method: liveness.method }, { ...shown, crops: [...shown.crops] });
}

describe('a check-in', () => {
  const atCard = () => answered(begun(), 'begin-check-in');
  const atFace = () => answered(given(atCard(), reading), 'identify', FACE);

  it('reads until the hub matches, sending the latest readings, and then stops', () => {
    const reads = given(answered(given(atCard(), reading), 'identify'), ...Array(30).fill(reading));
    expect(taskOf(reads)).toEqual({ type: 'read-card' });
    expect(questionOf(reads)).toMatchObject({ claim: { readings: { length: 16 } } });
    const matched = answered(reads, 'identify', FACE);
    expect(taskOf(matched)).toEqual({ type: 'find-face' });
    expect(given(matched, reading)).toBe(matched);
  });

  it('offers a failed challenge once more, and then leaves it to the hub, with the camera off', () => {
    const once = challenged(atFace(), 'failed');
    expect(viewOf(once, undefined, null)).toMatchObject({ step: 'face', again: true });
    const twice = challenged(once, 'failed');
    expect([taskOf(twice), questionOf(twice)]).toMatchObject([null, { face: { liveness: { outcome: 'failed' } } }]);
  });

  it('calls an invigilator after three unknown numbers, a card that never reads, or a dead camera', () => {
    const missed = [1, 2, 3].reduce((dossier) => answered(given(dossier, typed), 'identify'), atCard());
    expect(questionOf(missed)).toEqual({ kind: 'call-invigilator', reason: 'card-unread' });
    expect(amend(atCard(), { type: 'tick', cameraWorks: true }, 89).help).toBeNull();
    expect(amend(atCard(), { type: 'tick', cameraWorks: true }, 90).help).toBe('card-unread');
    expect(amend(atFace(), { type: 'tick', cameraWorks: false }, 90).help).toBe('camera-fault');
  });

  it('goes on without the hub, and catches it up when it is back', () => {
    const offline = challenged(given(begun(), { type: 'hub-away' }, typed), 'passed');
    expect(viewOf(offline, undefined, 'open')).toMatchObject({ step: 'invigilator', admission: { needsId: false } });
    const caughtUp = answered(answered(offline, 'begin-check-in'), 'identify', FACE);
    expect([stepOf(caughtUp), questionOf(caughtUp)?.kind]).toEqual(['checking', 'show-face']);
  });

  it('never looks for the face of one who has not agreed, and never allows a third challenge', () => {
    const standings: Standing[] = [{ step: 'unidentified' }, FACE, { step: 'invigilator' }];
    const events: DossierEvent[] = [typed, reading, { type: 'hub-away' }, { type: 'sight-lost' }];
    const move = fc.oneof(
      fc.constantFrom(...events),
      fc.constantFrom(...standings.slice(0, 2), ...standings),
      fc.constant('fail'),
      fc.constant('start'),
    );
    const reached = new Set<string>();
    fc.assert(
      fc.property(
        fc.constantFrom('agreed', 'declined', 'face-covering'),
        fc.array(move, { minLength: 40, maxLength: 40 }),
        (choice, moves) => {
          let dossier = begun(choice);
          for (const next of moves) {
            if (next === 'fail') dossier = challenged(dossier, 'failed');
            else if (next === 'start') dossier = given(dossier, { type: 'challenge', method: 'eyes-only' });
            else if ('type' in next) dossier = given(dossier, next);
            else
              dossier = given(dossier, { type: 'answered', question: questionOf(dossier) as Question, standing: next });
            reached.add(stepOf(dossier));
            expect(dossier.challenges).toBeLessThanOrEqual(2);
            if (choice !== 'agreed')
              expect([dossier.face, taskOf(dossier)?.type ?? 'read-card']).toEqual([null, 'read-card']);
          }
        },
      ),
      { seed: 1, numRuns: 100 },
    );
    expect([...reached].sort()).toEqual(['card', 'challenge', 'checking', 'face', 'invigilator']);
  });
});

it('checks the invigilator’s code however it is typed, and locks for longer with each wrong one', async () => {
  const code = newOfflineCode();
  const verifier = await makeVerifier(code);
  const lock = new CodeLock();
  for (let tries = 0; tries < 5; tries++) expect(await lock.opens('AAAA-AAAA-AAAA', verifier, 0)).toBe(false);
  expect([lock.stateAt(29), await lock.opens(code, verifier, 29)]).toEqual(['locked', false]);
  expect(await lock.opens('AAAA', verifier, 30)).toBe(false);
  expect([lock.stateAt(89), lock.stateAt(90)]).toEqual(['locked', 'refused']);
  expect(await lock.opens(code.toLowerCase().replaceAll('-', ' ').replaceAll('0', 'o'), verifier, 90)).toBe(true);
});

it('reads back any body that was written, and nothing else', () => {
  fc.assert(
    fc.property(fc.array(fc.uint8Array(), { maxLength: 5 }), fc.uint8Array(), (crops, noise) => {
      expect(readBody('recheck', writeBody('recheck', { crops }))).toEqual({
        crops: crops.map((crop) => Buffer.from(crop)),
      });
      expect(readBody('recheck', Buffer.from(noise))).toBeNull();
    }),
    { seed: 1 },
  );
});
