import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import sharp from 'sharp';
import type { Consent, Liveness, RecheckCause } from '../../protocol/checkin.ts';
import { writeBody } from '../../protocol/checkin-bodies.ts';
import { readSeatClock } from '../../protocol/clock.ts';
import { sealClip } from '../../protocol/sealing.ts';
import { drawCandidate, type Look, looks } from '../../rehearsal/draw.ts';
import { openCentre, openLink } from './test-centre.ts';
import { eventually } from './waiting.ts';

export const agreed: Consent = { choice: 'agreed', noticeVersion: 1 };
export const passed: Liveness = { method: 'turn-and-look', outcome: 'passed' };
export const plainClip = Buffer.from('The plain seconds of a re-check');

const black = [20, 16, 14] as const;
const sketches: Record<string, Look> = {
  ada: { ...looks[5], hairstyle: 'long', beard: false, glasses: true, jaw: 1.2, hair: black, skin: [250, 220, 205] },
  ben: { ...looks[1], hairstyle: 'full', beard: true, glasses: false, jaw: 1.2, hair: black, skin: [70, 45, 35] },
  cy: {
    ...looks[4],
    hairstyle: 'long',
    beard: true,
    jaw: 0.8,
    hair: [235, 230, 225],
    skin: [200, 150, 110],
    glasses: false,
  },
};

/** The stock drawings are much alike. The embedder tells these apart. */
export const people = {
  ada: { studentId: '20240001', name: 'Ada Specimen', look: sketches.ada },
  ben: { studentId: '20240002', name: 'Ben Sample', look: sketches.ben },
  cy: { studentId: '20240003', name: 'Cy Example', look: sketches.cy },
};
type Person = (typeof people)['ada'];

/** A head as a seat would cut it out. Each `take` is another frame. */
export function photoOf({ look }: Pick<Person, 'look'>, take = 0, blur?: number) {
  const { width, height, rgb } = drawCandidate(look, { yaw: (take % 5) * 2 - 4, pitch: (take % 3) - 1 }, take);
  const head = sharp(rgb, { raw: { width, height, channels: 3 } }).extract({
    left: 160,
    top: 50,
    width: 320,
    height: 340,
  });
  return (blur ? head.blur(blur) : head).jpeg({ quality: 90 }).toBuffer();
}

/** A real hub whose roster lists `people`, with photos of those in `photographed`, and seats that speak the protocol. */
export async function openCheckInCentre(photographed: Person[] = [people.ada, people.ben], options = {}) {
  const centre = await openCentre(options);
  const sitting = centre.sitting.id;
  const listed = Object.values(people).map(async (person) => ({
    ...person,
    photos: photographed.includes(person) ? [await photoOf(person)] : [],
  }));
  const rejected = await centre.hub.addCandidates(sitting, await Promise.all(listed));
  if (rejected.length > 0) throw new Error(rejected.join());
  let takes = 0;
  const cropsOf = (person: Person, blur?: number) =>
    Promise.all([photoOf(person, ++takes, blur), photoOf(person, ++takes, blur)]);

  async function box(seat: string, desk: 'seat' | 'reception' = 'seat') {
    await centre.hub.openCheckIn({ sitting, seats: [seat], desk });
    const opened = openLink(await centre.hub.enrolSeat(seat));
    const { link } = opened;
    await once(link, 'assignment');
    await eventually(() => link.connected || Promise.reject(new Error('Not connected')));
    const answers = new Map<string, string>();
    link.answer('recheck-answer', async ({ recheck, result, proxyFlag: flagId }) => {
      answers.set(recheck, result);
      const span = { start: Date.now() / 1000 - 6, end: Date.now() / 1000, mp4: plainClip };
      if (flagId) link.sendSealedClip(await sealClip(link.assignment?.clipKey ?? '', { flagId, ...span }));
      return { clipSent: flagId !== null };
    });
    const ask = async (kind, content = {}, body?: object) =>
      link.ask(kind, { checkIn: kiosk.id, ...content }, { body: body && writeBody(kind, body), timeoutMs: 60_000 });
    const kiosk = {
      ...opened,
      id: randomUUID() as string,
      ask,
      begin(consent = agreed) {
        kiosk.id = randomUUID();
        return ask('begin-check-in', { consent });
      },
      type: (id: string) => ask('identify', {}, { kind: 'typed', id }),
      scan: (id: string) => ask('identify', {}, { kind: 'card', readings: [{ kind: 'code', codes: [id] }] }),
      show: async (person: Person, liveness = passed, card: Uint8Array | null = null) =>
        ask('show-face', { liveness }, { crops: await cropsOf(person), card }),
      step: async () => (await ask('check-in-standing'))?.step,
      async checkIn(claimed: Person, face = claimed, consent = agreed) {
        await kiosk.begin(consent);
        await kiosk.type(claimed.studentId);
        return kiosk.show(face);
      },
      async recheck(crops: Uint8Array[], flags: string[] = [], recheck = randomUUID()) {
        const cause: RecheckCause = flags.length > 0 ? 'flag' : 'random';
        answers.delete(recheck);
        await link.submit(
          'recheck',
          { recheck, attempt: kiosk.id, cause, flags, at: readSeatClock().at },
          writeBody('recheck', { crops }),
        );
        return eventually(() => answers.get(recheck) ?? Promise.reject(new Error('No answer')));
      },
      async admitOffline(code: string, id: string, face: Person) {
        const content = {
          checkIn: kiosk.id,
          sitting,
          at: readSeatClock().at - 600,
          consent: agreed,
          liveness: passed,
          wrongCodes: 0,
        };
        const body = { code, claim: { kind: 'typed' as const, id }, crops: await cropsOf(face), card: null };
        await link.submit('admit-offline', content, writeBody('admit-offline', body));
      },
    };
    return kiosk;
  }

  const candidateOf = ({ studentId }: Person) => centre.hub.records.candidates.byStudentId(studentId)?.id ?? '';
  return Object.assign(centre, {
    box,
    cropsOf,
    candidateOf,
    kindsHeld: (person: Person) =>
      [...new Set(centre.hub.records.vault.list(candidateOf(person)).map(({ kind }) => kind))].sort(),
    events: (id: string) =>
      centre.hub.records.audit.about('subject', id).map(({ actor, event }) => `${actor}: ${event}`),
  });
}
