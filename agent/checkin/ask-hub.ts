import type { Standing } from '../../protocol/checkin.ts';
import { writeBody } from '../../protocol/checkin-bodies.ts';
import type { HubLink } from '../link/hub-link.ts';
import type { Dossier, Question } from './dossier.ts';

/** A whole room checks in at once, and the hub compares their faces one after another. */
const FACE_TIMEOUT_MS = 30_000;

/** Null when the hub is away. */
export function askHub(
  link: Pick<HubLink, 'ask'>,
  checkIn: string,
  question: Question,
  { standing, face }: Dossier,
): Promise<Standing | null> {
  const { kind } = question;
  switch (kind) {
    case 'begin-check-in':
      return link.ask(kind, { checkIn, consent: question.consent });
    case 'redeem-code':
      return link.ask(kind, { checkIn }, { body: writeBody(kind, { code: question.code }) });
    case 'identify':
      return link.ask(kind, { checkIn }, { body: writeBody(kind, question.claim) });
    case 'show-face': {
      const { liveness, crops, card } = question.face;
      const body = writeBody(kind, { crops, card: standing?.step === 'face' && standing.needsPortrait ? card : null });
      return link.ask(kind, { checkIn, liveness }, { body, timeoutMs: FACE_TIMEOUT_MS });
    }
    case 'call-invigilator':
      return link.ask(
        kind,
        { checkIn, reason: question.reason },
        { body: writeBody(kind, { crops: face?.crops ?? [] }) },
      );
    case 'check-in-standing':
      return link.ask(kind, { checkIn });
  }
}
