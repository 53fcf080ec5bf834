import { css, html, type TemplateResult } from 'lit';
import type { CaseFace } from '../../../protocol/staff-checkin.ts';
import { pictureCaptions } from '../check-in/words.ts';
import { muted } from '../parts.ts';

export type ShownFace = Omit<CaseFace, 'jpeg'> & { url: string };

export const caseFaceStyles = css`
  .case-faces { display: grid; grid-template-columns: repeat(auto-fit, minmax(120px, 1fr)); gap: 12px; text-align: center; }
  .case-faces img { width: 100%; max-width: 260px; aspect-ratio: 1; border-radius: 8px; object-fit: cover; }
`;

/** Release its `url` with `URL.revokeObjectURL`. */
export function inMemory({ jpeg, ...face }: CaseFace): ShownFace {
  const bytes = Uint8Array.from(atob(jpeg), (character) => character.charCodeAt(0));
  return { ...face, url: URL.createObjectURL(new Blob([bytes], { type: 'image/jpeg' })) };
}

export function caseFaces(faces: readonly ShownFace[]): TemplateResult {
  if (faces.length === 0)
    return muted('No picture is kept: none was taken, consent was withdrawn, or they have expired.');
  const figure = ({ url, role, score }: ShownFace): TemplateResult => html`<figure>
    <img src=${url} alt="Face: ${pictureCaptions[role].toLowerCase()}" />
    <figcaption>${pictureCaptions[role]}${score === null ? '' : html`<p class="muted small">Score ${score.toFixed(2)}</p>`}</figcaption></figure>`;
  return html`<div class="case-faces">${faces.map(figure)}</div>
    <p class="muted small">A score compares a face with the one before it, and higher is more alike. Software can be wrong.</p>`;
}
