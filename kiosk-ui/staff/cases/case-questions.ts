import { html } from 'lit';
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

/** `repeats` are the other undecided cases that the proctor saw as one item with this one. */
export function deciding(id: string, repeats: readonly string[]): Question {
  const decision = choice('Decision', 'decision', [
    ['', 'Choose…'],
    ['cleared', 'Cleared: no misconduct'],
    ['upheld', 'Upheld: misconduct'],
  ]);
  const alike = `Decide ${count(repeats.length, 'repeat')} of this flag in the same way`;
  const undecided = [id, ...repeats];
  return {
    title: 'Record decision',
    confirm: 'Record decision',
    done: 'The decision is recorded.',
    body: () => html`${decision}${reasonField}${repeats.length > 0 ? tick(alike, 'alike') : ''}`,
    async submit({ alike, ...fields }): Promise<void> {
      // After a failure part of the way, sending again goes on from there.
      for (const each of undecided.filter((other) => alike || other === id)) {
        await call('POST', `/cases/${each}/decision`, fields);
        undecided.shift();
      }
    },
  };
}
