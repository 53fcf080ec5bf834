import { html } from 'lit';
import { uploadBytes } from '../../../protocol/upload-limits.ts';
import { field, fileField, tick } from '../fields.ts';
import { call, upload } from '../hub-client.ts';
import type { Question } from '../question.ts';

export const importingPhotos: Question = {
  title: 'Import photos',
  confirm: 'Import',
  body: () => html`<p class="muted">Name each photo, or its folder, by the student number: 1001.jpg or 1001/front.jpg.
      The best ten of each person are kept. Import their roster first.</p>
    ${fileField(`Zip of up to ${uploadBytes.photos / 2 ** 20} MB`, '.zip')}`,
  submit: (_, form) => upload('/cohort/photos', form.get('file') as File, uploadBytes.photos),
};

export function removingPhotos(studentId = ''): Question {
  return {
    title: "Remove a student's photos",
    confirm: 'Remove for good',
    body: () => html`<p class="muted">Any model that was trained on them is deleted too.</p>
      ${field('Student number', 'studentId', { value: studentId })}${tick('Only the pictures kept from check-ins', 'capturesOnly')}`,
    submit: (fields) => call('POST', '/cohort/removal', { ...fields, capturesOnly: 'capturesOnly' in fields }),
  };
}

export const training: Question = {
  title: 'Train on the face database',
  confirm: 'Train',
  body: () => html`<p class="muted">It needs 8 people with 3 photos each, and takes minutes. A trained model is used only
    if it beats the present one on held-out photos. Train between sittings if you can.</p>`,
  submit: () => call('POST', '/cohort/training'),
};
