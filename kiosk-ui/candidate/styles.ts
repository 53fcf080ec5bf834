import { css } from 'lit';

export const kioskStyles = css`
  :host { display: flex; flex-direction: column; min-height: 100vh; font-size: 16px; }

  header { display: grid; grid-template-columns: 1fr auto 1fr; gap: 8px 32px; align-items: center; min-height: 56px;
    padding: 6px 12px 6px 16px; border-bottom: 1px solid var(--line); background: var(--surface); }
  header.under-bar { border: 0; background: none; }
  header strong { display: flex; gap: 8px; align-items: center; font-weight: 600; letter-spacing: -0.01em; }
  header svg { color: var(--accent); }
  header div { justify-self: end; }
  header button { min-height: 36px; padding: 0 12px; font-size: 14px; }
  @media (max-width: 860px) { header { display: flex; flex-wrap: wrap; justify-content: space-between; } }
  ol { display: flex; flex-wrap: wrap; gap: 8px 28px; counter-reset: stage; color: var(--muted); font-size: 14px; }
  ol[hidden] { visibility: hidden; }
  ol li { display: flex; gap: 8px; align-items: center; counter-increment: stage; }
  ol li::before { content: counter(stage); width: 24px; border: 1px solid var(--line); border-radius: 50%;
    font-size: 12px; line-height: 22px; text-align: center; box-sizing: border-box; }
  ol li[aria-current='step'] { color: var(--text); font-weight: 500; }
  ol li[aria-current='step']::before { border-color: var(--accent); background: var(--accent); color: var(--on-colour); }

  main { width: 100%; margin: auto; padding: 20px 32px; }
  h1 { font-size: 32px; line-height: 1.15; }
  h1:focus-visible { outline: none; }
  .lead { font-size: 18px; }
  button { min-height: 48px; padding: 0 28px; }
  button[aria-disabled='true'] { background: var(--raised); color: var(--muted); cursor: default; }
  .badge { padding: 4px 12px; font-size: 14px; }

  .split { display: grid; grid-template-columns: 3fr 2fr; gap: 48px; align-items: center; max-width: 1200px; }
  .split.even { grid-template-columns: 1fr 1fr; }
  @media (max-width: 860px) { .split, .split.even { grid-template-columns: 1fr; gap: 24px; } }
  section { display: grid; gap: 20px; }
  section button { justify-self: start; }
  .even section { gap: 14px; }
  .way-in { display: flex; gap: 16px; align-items: center; margin-top: 6px; font-size: 14px; }
  .way-in button { flex: none; font-size: 16px; }
  [role='alert'] { color: var(--warning); }
  .facts { display: grid; gap: 12px; font-size: 15px; }
  .facts strong { margin-right: 6px; font-weight: 600; }
  .facts li + li { padding-top: 12px; border-top: 1px solid var(--line); }
  summary { min-height: 24px; color: var(--muted); cursor: pointer; }
  details p { margin: 10px 0; font-size: 14px; }
  details button { padding: 0 16px; font-size: 14px; }
  .centred { display: grid; gap: 20px; justify-items: center; max-width: 680px; text-align: center; }
  .centred > :is(h1, p), figcaption { text-wrap: balance; }

  .picture { position: relative; display: grid; place-items: center; aspect-ratio: 4 / 3; overflow: hidden;
    border: 1px solid var(--line); border-radius: 16px; background: var(--surface); color: var(--muted); }
  .picture p { display: grid; gap: 8px; justify-items: center; }
  .picture img { position: absolute; width: 100%; height: 100%; object-fit: cover; }
  .mirrored img { transform: scaleX(-1); }
  .outline { position: absolute; border: 3px solid var(--tone); box-shadow: 0 0 0 100vmax rgb(0 0 0 / 0.35); }
  .outline.face { height: 66%; aspect-ratio: 0.78; border-radius: 50%; }
  .outline.card { width: 70%; aspect-ratio: 1.586; border-radius: 18px; }
  figcaption { margin-top: 12px; color: var(--muted); font-size: 14px; text-align: center; }

  .note { display: grid; gap: 2px; align-content: center; min-height: 104px; padding: 12px 20px;
    border: 1px solid color-mix(in srgb, var(--tone) 40%, transparent); border-radius: var(--radius);
    background: color-mix(in srgb, var(--tone) 9%, transparent); }
  .note strong { color: var(--tone); font-size: 18px; font-weight: 600; }
  .mark { display: grid; place-items: center; width: 72px; height: 72px; border-radius: 50%; color: var(--tone);
    background: color-mix(in srgb, var(--tone) 15%, transparent); }
  @media (min-width: 1700px) and (min-height: 950px) { main:not(.challenge) { zoom: 1.25; } }
`;

export const checkInStyles = css`
  .actions { display: flex; flex-wrap: wrap; gap: 12px; }
  .actions .quiet { padding: 0 12px; text-decoration: underline; text-underline-offset: 4px; }
  section .ways-out { margin: -8px -12px; }
  section:has(details), section:has(.ways-out) { gap: 14px; }
  section:has(.ways-out) .note { min-height: 88px; }

  .notice { display: grid; gap: 8px; max-width: 1200px; }
  dl { display: grid; grid-template-columns: repeat(auto-fit, minmax(280px, 1fr)); gap: 20px; margin: 20px 0 24px; }
  dl div { padding: 22px 24px; border: 1px solid var(--line); border-radius: 16px; background: var(--surface); }
  dt { margin-bottom: 8px; font-size: 18px; font-weight: 600; }
  dd { line-height: 1.55; }

  form { display: flex; flex-wrap: wrap; gap: 8px 12px; align-items: end; text-align: left; }
  .centred form { width: min(100%, 460px); }
  form h2, form p { flex-basis: 100%; }
  form h2 { font-size: 18px; }
  label { display: grid; flex: 1; gap: 6px; color: var(--muted); font-size: 14px; }
  input { width: 100%; min-height: 48px; padding: 0 14px; border: 1px solid var(--muted); border-radius: 8px;
    background: var(--surface); color: var(--text); font: inherit; font-size: 18px; }
  .tick { display: flex; gap: 10px; align-items: center; margin: -4px 0 16px; font-size: 15px; }
  .tick input { flex: none; width: 20px; min-height: 20px; margin: 0; accent-color: var(--accent); }
  /* A password field would have the exam's browser offer to save the code. */
  input.secret { -webkit-text-security: disc; }
  .staff { gap: 12px; padding: 22px 24px 12px; border: 1px solid var(--line); border-radius: 16px; }
  .staff label:has([name='studentId']) { flex-basis: 100%; }
  .seat-code { padding: 16px 40px; border: 1px solid var(--line); border-radius: 16px; background: var(--surface);
    font-size: 72px; font-weight: 600; letter-spacing: 0.1em; }

  .challenge { position: fixed; inset: 0; display: grid; place-items: center; text-align: center; }
  .cue { display: grid; gap: 16px; justify-items: center; }
  .cue svg { width: 96px; fill: none; stroke: var(--accent); stroke-width: 2; stroke-linecap: round; stroke-linejoin: round; }
  .turn-left svg, .look-left svg { transform: scaleX(-1); }
  .look-left svg, .look-right svg { stroke: var(--warning); }
  .cue .lead { margin-top: 8px; }
  .cue progress { width: 120px; accent-color: var(--accent); }
  .target { position: absolute; left: 4%; width: 44px; height: 44px; border: 14px solid var(--warning); border-radius: 50%;
    translate: -50%; }
  .look-right .target { left: 96%; }
`;
