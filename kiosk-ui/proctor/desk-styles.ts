import { css } from 'lit';

export const deskStyles = css`
  :host { display: flex; flex-direction: column; height: 100vh; }
  header {
    display: flex; flex: none; align-items: center; gap: 10px; height: 56px; padding: 0 12px 0 20px;
    border-bottom: 1px solid var(--line); background: var(--surface);
  }
  .brand { display: flex; align-items: center; gap: 7px; font-size: 16px; font-weight: 600; }
  .brand svg { color: var(--accent); }
  h1 {
    overflow: hidden; margin-left: 6px; padding-left: 16px; border-left: 1px solid var(--line);
    font-size: 15px; font-weight: 500; text-overflow: ellipsis; white-space: nowrap;
  }
  header [role='status'] { margin-left: auto; }
  header .badge.permitted { display: block; overflow: hidden; min-width: 0; text-overflow: ellipsis; }
  header button { white-space: nowrap; }
  .banner {
    display: flex; align-items: center; gap: 10px; padding: 10px 20px;
    background: var(--warning); color: var(--on-colour); font-weight: 500;
  }
  .problems { border-bottom: 1px solid var(--line); background: var(--raised); color: var(--warning); }
  .problems button { min-height: 28px; margin-left: auto; }
  main { display: flex; flex: 1; min-height: 0; }
  .wall { display: flex; flex: 1; flex-direction: column; min-width: 0; }
  .wall h2 {
    display: flex; flex: none; align-items: center; gap: 8px; overflow: hidden; height: 48px; padding: 4px 20px 0;
    font-size: 14px;
  }
  seat-wall { flex: 1; overflow-y: auto; overflow-anchor: none; padding: 4px 20px 20px; }
  flag-review, flag-queue { flex: none; border-right: 1px solid var(--line); background: var(--surface); }
  flag-queue:focus { outline: none; }
  flag-review { width: clamp(440px, 62vw - 310px, 1000px); }
  flag-queue { width: clamp(320px, 19vw, 380px); }
  footer {
    display: flex; align-items: center; gap: 16px; height: 65px; padding: 0 12px 0 16px;
    border-top: 1px solid var(--line); font-size: 12px;
  }
  footer p { flex: 1; overflow: hidden; min-width: 0; text-overflow: ellipsis; white-space: nowrap; }
  footer strong { display: block; font-size: 13px; font-weight: 600; }
  footer [aria-disabled='true'] { opacity: 0.5; cursor: default; }
  footer kbd + span { margin-right: 10px; }

  @media (max-width: 1000px) {
    :host { height: auto; min-height: 100vh; }
    header { flex-wrap: wrap; height: auto; padding-block: 10px; }
    main { flex-direction: column; }
    .wall { flex: none; height: 60vh; }
    flag-review, flag-queue { width: auto; border: 0; border-bottom: 1px solid var(--line); }
    flag-queue { max-height: 50vh; }
  }
`;
