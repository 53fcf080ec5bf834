import { html } from 'lit';
import type { CaseView } from '../../../protocol/staff.ts';
import { choice, type Fields, passphraseField, reasonField, tick } from '../fields.ts';
import { call } from '../hub-client.ts';
import { count } from '../parts.ts';
import type { Question } from '../question.ts';

export function underWarrant(title: string, confirm: string, submit: (fields: Fields) => Promise<void>): Question {
  return { title, confirm, body: () => html`${reasonField}${passphraseField()}`, submit };
}

export function withReason(title: string, path: string, fixed: object = {}): Question {
  return {
    title,
    confirm: title,
    body: () => reasonField,
    submit: (fields) => call('POST', path, { ...fields, ...fixed }),
  };
}

export function deciding({ id, repeats }: CaseView): Question {
  const decision = choice('Decision', 'decision', [
    ['', 'Choose…'],
    ['cleared', 'Cleared: no misconduct'],
    ['upheld', 'Upheld: misconduct'],
  ]);
  const alike = `Decide ${count(repeats.length, 'repeat')} of this flag in the same way`;
  return {
    title: 'Record decision',
    confirm: 'Record decision',
    done: 'The decision is recorded.',
    body: () => html`${decision}${reasonField}${repeats.length > 0 ? tick(alike, 'alike') : ''}`,
    submit: ({ alike, ...fields }) =>
      call('POST', `/cases/${id}/decision`, { ...fields, repeats: alike ? repeats : [] }),
  };
}
