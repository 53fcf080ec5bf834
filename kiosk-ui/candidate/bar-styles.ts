import { css } from 'lit';

export const barStyles = css`
  :host { display: block; font-size: 14px; }
  section { display: flex; flex-wrap: wrap; gap: 4px 14px; align-items: center; min-height: 46px; padding: 6px 12px 6px 16px;
    background: var(--surface); box-shadow: inset 0 -1px var(--line); }
  section button { min-height: 32px; padding: 0 12px; white-space: nowrap; }
  section button.quiet { padding: 0 8px; color: var(--text); }
  section button.raised { border-color: transparent; background: var(--warning); color: var(--on-colour); }
  .logo { display: flex; color: var(--accent); }
  .badge { padding: 2px 10px; font-size: 13px; }
  section .badge::before { content: ''; width: 7px; height: 7px; border-radius: 50%; background: currentColor; }
  .timer { display: flex; gap: 6px; align-items: center; color: var(--tone, var(--text)); font-weight: 600;
    font-variant-numeric: tabular-nums; white-space: nowrap; }
  .news { flex: 1 1 0; min-width: 0; overflow: hidden; line-height: 32px; text-overflow: ellipsis; white-space: nowrap; }
  .unread { min-width: min(240px, 100%); padding: 0 12px; border-radius: 8px; background: var(--accent); color: var(--on-colour); font-weight: 600; }
  .buttons { display: flex; flex-wrap: wrap; gap: 4px 8px; align-items: center; margin-left: auto; }
  .count { min-width: 20px; border-radius: 10px; background: var(--accent); color: var(--on-colour); font-size: 12px; line-height: 20px; }
  /* It cannot be copied, because the clipboard outlasts the candidate. */
  code { padding: 3px 10px; border: 1px dashed var(--muted); border-radius: 6px; font-size: 16px; overflow-wrap: anywhere;
    white-space: pre-wrap; user-select: none; }

  dialog { width: min(540px, 100% - 32px); padding: 24px; border: 1px solid var(--line); border-radius: 16px;
    background: var(--surface); color: var(--text); font-size: 15px; overflow-wrap: anywhere; }
  dialog[open] { display: grid; gap: 18px; }
  dialog::backdrop { background: rgb(0 0 0 / 0.6); }
  dialog button { min-height: 40px; }
  h2 { font-size: 20px; }
  h3 { margin-bottom: 4px; font-size: 15px; }
  ul { display: grid; gap: 12px; max-height: 50vh; margin: 0 -10px; padding: 10px; border-radius: 8px; overflow-y: auto; }
  li + li { padding-top: 12px; border-top: 1px solid var(--line); }
  li span { font-size: 13px; }
  li p { white-space: pre-wrap; }
  .options, .choices { display: flex; flex-wrap: wrap; gap: 8px; }
  .options button.quiet { border-color: var(--line); background: var(--raised); color: var(--text); }
  .choices { justify-content: end; }
`;
