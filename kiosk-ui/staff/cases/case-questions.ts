import { html, type TemplateResult } from 'lit';
import { choice, type Fields, passphraseField, reasonField } from '../fields.ts';
import { call } from '../hub-client.ts';
import type { Question } from '../question.ts';

export function underWarrant(title: string, confirm: string, submit: (fields: Fields) => Promise<void>): Question {
  return { title, confirm, body: () => html`${reasonField}${passphraseField()}`, submit };
}

export function withReason(title: string, path: string, fixed: object = {}, extra?: TemplateResult): Question {
  return {
    title,
    confirm: title,
    body: () => html`${extra}${reasonField}`,
    submit: (fields) => call('POST', path, { ...fields, ...fixed }),
  };
}

export function deciding(casePath: string): Question {
  const decision = choice('Decision', 'decision', [
    ['', 'Choose…'],
    ['cleared', 'Cleared: no misconduct'],
    ['upheld', 'Upheld: misconduct'],
  ]);
  return { ...withReason('Record decision', `${casePath}/decision`, {}, decision), done: 'The decision is recorded.' };
}
