import { css } from 'lit';

export const frameStyles = css`
  :host > .stack { gap: 0; }
  .frame { display: grid; grid-template-columns: 196px minmax(0, 1fr); min-height: 100vh; }
  .menu {
    position: sticky; top: 0; display: flex; flex-direction: column; gap: 2px; height: 100vh; padding: 18px 10px 12px;
    overflow: auto; border-right: 1px solid var(--line); background: var(--surface);
  }
  .menu a {
    display: flex; align-items: center; gap: 10px; min-height: 36px; padding: 0 10px; border-radius: 8px;
    color: var(--muted); font-weight: 500; text-decoration: none;
  }
  .menu a:hover, .menu a[aria-current='true'] { color: var(--text); }
  .menu a[aria-current='true'] { background: var(--raised); }
  .menu a[aria-current='true'] svg { color: var(--accent); }
  .menu .badge { margin-left: auto; }
  .menu button { justify-content: start; min-height: 30px; padding: 0 10px; }
  .menu .brand { padding: 0 8px; }
  .group { padding: 20px 10px 4px; color: var(--muted); font-size: 11px; font-weight: 600; letter-spacing: 0.06em; text-transform: uppercase; }
  .who { margin-top: auto; padding: 12px 10px 6px; border-top: 1px solid var(--line); overflow-wrap: anywhere; }
  .brand { display: flex; align-items: center; gap: 8px; font-size: 17px; font-weight: 600; }
  .brand svg { color: var(--accent); }
  .skip { position: fixed; z-index: 3; top: 8px; left: 8px; }
  .skip:not(:focus) { translate: 0 -200%; }
  main { padding: 20px 24px 32px; }
  /* A room that can no longer be seen must not look green. */
  main.stale { filter: grayscale(1); }
  main:focus-visible { outline: none; }
  .gate { width: min(400px, 92vw); margin: 16vh auto 0; padding: 28px; }
  .away { position: sticky; z-index: 2; top: 0; }
  .away .notice { justify-content: center; border-radius: 0; background: var(--danger); color: var(--on-colour); font-weight: 600; }

  @media (max-width: 800px) {
    .frame { display: block; }
    .menu { position: static; flex-flow: row wrap; align-items: center; height: auto; padding: 10px; }
    .group { display: none; }
    .who { margin: 0 0 0 auto; padding: 0 10px; border: 0; }
    main { padding: 16px; }
  }
  @media print {
    .frame { display: block; }
    .menu { display: none; }
    main { padding: 0; }
  }
`;
