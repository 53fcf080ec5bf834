import { html, type TemplateResult } from 'lit';
import { referralWords } from '../../../protocol/case-words.ts';
import type { Standing } from '../../../protocol/cases.ts';
import type { StoredFlag } from '../../../protocol/staff.ts';
import { kindTitles } from '../../proctor/words.ts';
import { sentence, tag } from '../parts.ts';

export function standingTags({ state, referral, decision, held }: Standing): TemplateResult {
  const words = state === 'review' ? 'With proctors' : sentence(decision ?? state);
  const tone = decision ? ({ cleared: 'good', upheld: 'danger' } as const)[decision] : 'neutral';
  const main =
    state === 'referred' && referral
      ? tag(referralWords[referral], ['proxy', 'confirmed'].includes(referral) ? 'danger' : 'warning')
      : tag(words, tone);
  return html`${main} ${state === 'expired' && decision ? tag('Expired', 'neutral') : ''}${held ? tag('Held for appeal', 'accent') : ''}`;
}

export const kindOf = ({ reported: { kind } }: StoredFlag): string =>
  kind === 'proxy' ? 'Identity' : kindTitles[kind];
