import { css, html, type TemplateResult } from 'lit';
import type { FacePair } from '../../../protocol/staff-checkin.ts';
import { icon } from '../../components/icons.ts';
import { pictureCaptions } from './words.ts';

export const facePairStyles = css`
  .faces { display: grid; grid-template-columns: 1fr 1fr; gap: 12px; }
  .faces figure { display: grid; gap: 6px; align-content: start; color: var(--muted); font-size: 12px; text-align: center; }
  .faces :is(img, .blank) { width: 100%; aspect-ratio: 1; border-radius: 8px; background: var(--page); object-fit: cover; }
  .faces .blank { display: grid; place-content: center; }
`;

function face(picture: FacePair['reference'], whenMissing: string): TemplateResult {
  const caption = picture ? pictureCaptions[picture.role] : whenMissing;
  const image = picture
    ? html`<img src="/api/faces/${picture.id}" alt="Face: ${caption.toLowerCase()}" />`
    : html`<div class="blank">${icon('cameraOff', 28)}</div>`;
  return html`<figure>${image}<figcaption>${caption}</figcaption></figure>`;
}

/** Who they should be, beside who was seen. */
export const facePair = ({ reference, shown }: FacePair): TemplateResult =>
  html`<div class="faces">${face(reference, 'No photo')}${face(shown, 'No picture taken')}</div>`;
