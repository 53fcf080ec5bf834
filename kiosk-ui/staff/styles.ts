import { css } from 'lit';

export const staffStyles = css`
  :host { display: block; }
  h1 { font-size: 22px; }
  h2 { font-size: 15px; }
  :is(h1, h2) .badge { margin-left: 6px; vertical-align: middle; letter-spacing: 0; }
  a { color: var(--accent); text-decoration: none; }
  a.button {
    display: inline-flex; align-items: center; min-height: 36px; padding: 0 14px; border: 1px solid var(--line);
    border-radius: 8px; background: var(--raised); color: var(--text); font-weight: 500;
  }
  .stack { display: grid; gap: 16px; align-content: start; }
  .row { display: flex; align-items: center; gap: 8px; flex-wrap: wrap; }
  .row > :is(h1, h2, .grow) { margin-right: auto; }
  .pair { display: grid; gap: 16px; grid-template-columns: repeat(auto-fit, minmax(320px, 1fr)); }
  .card { padding: 16px; border: 1px solid var(--line); border-radius: var(--radius); background: var(--surface); }
  .notice {
    display: flex; gap: 10px; align-items: center; padding: 10px 14px; border-radius: 8px;
    background: color-mix(in srgb, var(--tone) 12%, transparent); color: var(--tone);
  }
  table { width: 100%; border-collapse: collapse; }
  th { color: var(--muted); font-size: 12px; font-weight: 500; }
  th, td { padding: 8px 12px 8px 0; text-align: left; overflow-wrap: anywhere; }
  td { border-top: 1px solid var(--line); }
  td .row { justify-content: end; flex-wrap: nowrap; }
  td button { min-height: 30px; padding: 0 10px; white-space: nowrap; }
  time { white-space: nowrap; font-variant-numeric: tabular-nums; }
  label { display: grid; gap: 4px; font-weight: 500; }
  label.tick { display: flex; gap: 8px; align-items: center; font-weight: 400; }
  input:not([type='checkbox']), select, textarea {
    min-height: 36px; padding: 6px 10px; border: 1px solid var(--line); border-radius: 8px;
    background: var(--page); color: var(--text); font: inherit; font-weight: 400;
  }
  input[type='checkbox'] { flex: none; width: 16px; height: 16px; margin: 0; accent-color: var(--accent); }
  ::file-selector-button {
    margin-right: 10px; padding: 4px 10px; border: 0; border-radius: 6px; background: var(--raised); color: var(--text); font: inherit;
  }
  fieldset { min-width: 0; margin: 0; padding: 0; border: 0; }
  fieldset button { min-height: 28px; padding: 0 12px 0 0; }
  legend { padding: 0; font-weight: 500; }
  .ticks { display: grid; grid-template-columns: repeat(auto-fill, minmax(135px, 1fr)); gap: 8px; max-height: 240px; padding: 8px 0; overflow: auto; }
  .figures { display: flex; gap: 12px 40px; flex-wrap: wrap; }
  .figures dt { color: var(--muted); font-size: 12px; }
  .figures dd { font-size: 20px; font-weight: 600; font-variant-numeric: tabular-nums; }
  .empty { padding: 56px 16px; }
  .scroll { max-height: 320px; overflow: auto; }
  progress { width: 160px; vertical-align: middle; accent-color: var(--accent); }
  .code { font: 600 24px ui-monospace, monospace; letter-spacing: 0.06em; text-align: center; }
  dialog.card { width: 480px; padding: 24px; color: var(--text); }
  dialog::backdrop { background: #000a; }
  dialog h2 { font-size: 18px; }
  code {
    display: block; max-height: 130px; padding: 10px; overflow: auto; border-radius: 8px;
    background: var(--page); overflow-wrap: anywhere; user-select: all;
  }
  video, .screen { width: 100%; height: 270px; border-radius: 8px; background: var(--page); }
`;
