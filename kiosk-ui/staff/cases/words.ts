import { html, type TemplateResult } from 'lit';
import type { Referral, Standing } from '../../../protocol/cases.ts';
import type { StoredFlag, TimelineEntry } from '../../../protocol/staff.ts';
import { kindTitles } from '../../proctor/words.ts';
import { sentence, tag } from '../parts.ts';

const referrals: Record<Referral, string> = {
  proxy: 'Possible stand-in',
  confirmed: 'Confirmed by a proctor',
  'cannot-tell': 'Proctor could not tell',
  unreviewed: 'No proctor reviewed it',
  reopened: 'Reopened',
};

export function standingTags({ state, referral, decision, held }: Standing): TemplateResult {
  const words = state === 'review' ? 'With proctors' : sentence(state === 'decided' && decision ? decision : state);
  const main =
    state === 'referred' && referral
      ? tag(referrals[referral], ['proxy', 'confirmed'].includes(referral) ? 'danger' : 'warning')
      : tag(words, decision === 'cleared' ? 'good' : 'neutral');
  return html`${main} ${held ? tag('Held for appeal', 'accent') : ''}`;
}

export const kindOf = ({ reported: { kind } }: StoredFlag): string =>
  kind === 'proxy' ? 'Identity' : kindTitles[kind];

export function happened({ event, detail, note }: TimelineEntry): string {
  if (event === 'opened' && note?.startsWith('Faces: ')) return 'Faces shown';
  if (event === 'opened') return detail === 'true' ? 'Signed pack exported' : 'Plain clip opened';
  if (event === 'held') return detail === 'true' ? 'Held for appeal' : 'Hold released';
  if (event === 'verdict' && detail === 'undone') return 'Verdict taken back';
  if (event === 'stand-in-checked') return `Checked in person: ${detail?.toLowerCase()}`;
  const title = event === 'rechecked' ? 'Identity re-check' : sentence(event);
  return detail ? `${title}: ${detail.replaceAll('-', ' ')}` : title;
}
