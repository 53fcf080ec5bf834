import { css, html, type TemplateResult } from 'lit';

/** Less is not seen, and correcting it would make the two clips chase each other. */
const slackSeconds = 0.3;

export const clipStyles = css`
  video, .screen { display: block; width: 100%; height: clamp(240px, 38vh, 480px); border-radius: 8px; background: var(--page); }
  .screen { display: grid; place-content: center; justify-items: center; }
  .bare .screen { height: 150px; }
  .clips section { gap: 10px; }
`;

/** Playing, pausing or seeking either clip does the same to the other, at the same moment of the exam. */
function keepInStep({ target, type }: Event): void {
  const moved = target as HTMLVideoElement;
  for (const other of moved.closest('.clips')?.querySelectorAll('video') ?? []) {
    if (other === moved || moved.ended) continue;
    const wanted = moved.currentTime + Number(moved.dataset.start) - Number(other.dataset.start);
    if (!(wanted >= 0 && wanted < other.duration)) continue;
    if (Math.abs(other.currentTime - wanted) > slackSeconds) other.currentTime = wanted;
    if (type === 'pause') other.pause();
    // Refused only when a pause overtakes it.
    if (type === 'play') other.play().catch(() => {});
  }
}

/** Goes inside an element of class `clips`. `start` is in seconds since 1970. */
export function clip(url: string, label: string, start: number): TemplateResult {
  return html`<video src=${url} aria-label=${label} data-start=${start} controls controlslist="nodownload" disablepictureinpicture muted
    @play=${keepInStep} @pause=${keepInStep} @seeked=${keepInStep}></video>`;
}
