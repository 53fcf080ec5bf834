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
  header button { white-space: nowrap; }
  .banner {
    display: flex; align-items: center; gap: 10px; padding: 10px 20px;
    background: var(--warning); color: var(--on-colour); font-weight: 500;
  }
  .problems { border-bottom: 1px solid var(--line); background: var(--raised); color: var(--warning); }
  .problems button { min-height: 28px; margin-left: auto; }
  main { display: flex; flex: 1; min-height: 0; }
  .wall { display: flex; flex: 1; flex-direction: column; min-width: 0; }
  .wall h2 { display: flex; flex: none; align-items: center; gap: 8px; height: 48px; padding: 4px 20px 0; font-size: 14px; }
  seat-wall { flex: 1; overflow-y: auto; padding: 4px 20px 20px; }
  flag-review, flag-queue { flex: none; border-left: 1px solid var(--line); background: var(--surface); }
  flag-review { width: clamp(400px, 31vw, 620px); }
  flag-queue { width: clamp(330px, 20vw, 400px); }

  @media (max-width: 1000px) {
    :host { height: auto; min-height: 100vh; }
    header { flex-wrap: wrap; height: auto; padding-block: 10px; }
    main { flex-direction: column; }
    .wall { flex: none; order: 1; height: 60vh; }
    flag-review, flag-queue { width: auto; border: 0; border-bottom: 1px solid var(--line); }
    flag-queue { max-height: 50vh; }
  }
`;
