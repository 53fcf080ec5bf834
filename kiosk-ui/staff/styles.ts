import { css } from 'lit';

const layout = css`
  :host { display: block; }
  h1 { font-size: 22px; overflow-wrap: anywhere; }
  h2 { font-size: 15px; }
  h3 { font-size: 14px; }
  :is(h1, h2) .badge { margin-left: 6px; vertical-align: middle; letter-spacing: 0; }
  a { color: var(--accent); text-underline-offset: 3px; }
  svg { vertical-align: -3px; }
  .stack { display: grid; grid-template-columns: minmax(0, 1fr); gap: 16px; align-content: start; }
  .stack.tight { gap: 8px; }
  .row { display: flex; align-items: center; gap: 8px; flex-wrap: wrap; }
  .row > :is(h1, h2, .grow) { margin-right: auto; }
  .pair { display: grid; gap: 16px; grid-template-columns: repeat(auto-fit, minmax(min(100%, 320px), 1fr)); }
  .split { display: grid; gap: 16px; grid-template-columns: minmax(0, 1fr) clamp(300px, 23vw, 420px); align-items: start; }
  .card { padding: 16px; border: 1px solid var(--line); border-radius: var(--radius); background: var(--surface); }
  .toned { color: var(--tone); }
  .small { font-size: 12px; }
  .words { overflow-wrap: anywhere; white-space: pre-line; }
  .empty { padding: 56px 16px; }
  .scroll { max-height: 320px; overflow: auto; }
  .unseen { position: absolute; overflow: hidden; width: 1px; height: 1px; clip-path: inset(50%); white-space: nowrap; }
  .notice {
    display: flex; gap: 10px; align-items: center; padding: 10px 14px; border-radius: 8px; overflow-wrap: anywhere;
    background: color-mix(in srgb, var(--tone) 12%, transparent); color: var(--tone);
  }
  .notice a { color: inherit; font-weight: 600; }
  .toast:not(:empty) {
    position: fixed; z-index: 2; bottom: 24px; left: 50%; max-width: 60ch; padding: 10px 18px; translate: -50%;
    border-radius: 8px; background: var(--tone); color: var(--on-colour); font-weight: 600; box-shadow: 0 8px 30px #0008;
  }
  .tabs { display: flex; gap: 4px; flex-wrap: wrap; border-bottom: 1px solid var(--line); }
  .tabs a { margin-bottom: -1px; padding: 8px 14px; border-bottom: 2px solid transparent; color: var(--muted); font-weight: 500; text-decoration: none; }
  .tabs a:hover, .tabs [aria-current='page'] { color: var(--text); }
  .tabs [aria-current='page'] { border-color: var(--accent); }
  .ruled { border-bottom: 1px solid var(--line); }
  .ruled .tabs, .tabs.pills { border: 0; }
  .tabs.pills a { margin: 0; padding: 7px 12px; border: 0; border-radius: 8px; }
  .tabs.pills [aria-current='page'] { background: var(--raised); }
  @media (max-width: 1100px) { .split { grid-template-columns: minmax(0, 1fr); } }
  @media print {
    button, a.button, .tabs, .toast, .notice { display: none !important; }
    .card { padding: 0; border: 0; }
    tr { break-inside: avoid; }
    table { font-size: 10px; }
    th, td { padding: 3px 8px 3px 0 !important; }
    .wide { overflow: visible !important; }
  }
`;

const data = css`
  .wide { position: relative; overflow-x: auto; }
  table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
  th { color: var(--muted); font-size: 12px; font-weight: 500; }
  th, td { padding: 8px 12px 8px 0; text-align: left; }
  td { max-width: 44ch; border-top: 1px solid var(--line); overflow-wrap: break-word; }
  :is(th, td):last-child { padding-right: 4px; }
  .number { text-align: right; }
  .number + :not(.number) { padding-left: 16px !important; }
  tbody tr:hover { background: color-mix(in srgb, var(--raised) 50%, transparent); }
  td .row { justify-content: end; flex-wrap: nowrap; }
  td:has(> .row) { max-width: none; padding-block: 4px; }
  td a { text-decoration: none; font-weight: 500; }
  td a.plain { color: inherit; font-weight: 400; }
  td a:hover:not(.button) { text-decoration: underline; }
  time { white-space: nowrap; font-variant-numeric: tabular-nums; }
  .figures { display: flex; gap: 12px 36px; flex-wrap: wrap; }
  .figures dt, .facts dt { color: var(--muted); font-size: 12px; }
  .figures dd { font-size: 20px; font-weight: 600; font-variant-numeric: tabular-nums; }
  .facts { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 8px 16px; align-items: baseline; overflow-wrap: anywhere; }
  .list > li { padding: 8px 0; border-top: 1px solid var(--line); overflow-wrap: anywhere; }
  .list > li:first-child { padding-top: 0; border-top: 0; }
  progress { width: 160px; vertical-align: middle; accent-color: var(--accent); }
  code {
    display: block; max-height: 130px; padding: 10px; overflow: auto; border-radius: 8px;
    background: var(--page); overflow-wrap: anywhere; user-select: all;
  }
  .code { font: 600 24px ui-monospace, monospace; letter-spacing: 0.06em; text-align: center; }
`;

const controls = css`
  a.button {
    display: inline-flex; align-items: center; justify-content: center; min-height: 36px; padding: 0 14px;
    border: 1px solid var(--line); border-radius: 8px; background: var(--raised); color: var(--text);
    font-weight: 500; text-decoration: none; white-space: nowrap;
  }
  a.button:hover { filter: brightness(1.18); }
  a.button.primary { border-color: transparent; background: var(--accent); color: var(--on-colour); font-weight: 600; }
  button[aria-disabled='true'] { opacity: 0.45; cursor: default; filter: none; }
  button.grave { border-color: transparent; background: var(--danger); color: var(--on-colour); font-weight: 600; }
  :is(td, .compact) :is(button, a.button) { min-height: 30px; padding: 0 10px; font-size: 13px; white-space: nowrap; }
  label { display: grid; gap: 4px; align-content: start; font-weight: 500; }
  label small { color: var(--muted); font-size: 12px; font-weight: 400; }
  label.tick { display: flex; gap: 8px; align-items: center; min-height: 24px; font-weight: 400; }
  input:not([type='checkbox']), select, textarea {
    min-width: 0; min-height: 36px; padding: 6px 10px; border: 1px solid var(--field-line); border-radius: 8px;
    background: var(--page); color: var(--text); font: inherit; font-weight: 400; resize: vertical;
  }
  input[type='search'] { width: 230px; }
  ::placeholder { color: var(--muted); }
  input[type='checkbox'] { flex: none; width: 16px; height: 16px; margin: 0; accent-color: var(--accent); }
  ::file-selector-button {
    margin-right: 10px; padding: 4px 10px; border: 0; border-radius: 6px; background: var(--raised); color: var(--text); font: inherit;
  }
  fieldset { min-width: 0; margin: 0; padding: 0; border: 0; }
  fieldset button { min-height: 28px; padding: 0 12px 0 0; }
  legend { padding: 0; font-weight: 500; }
  .ticks { display: grid; grid-template-columns: repeat(auto-fill, minmax(135px, 1fr)); gap: 4px 8px; max-height: 240px; margin-left: -4px; padding: 6px 0 6px 4px; overflow: auto; }
  .ticks.short { grid-template-columns: repeat(auto-fill, minmax(72px, 1fr)); }
  .fields { display: grid; grid-template-columns: repeat(auto-fit, minmax(150px, 1fr)); gap: 12px; }
  .mapping { grid-template-columns: repeat(auto-fit, minmax(180px, 1fr)); padding-top: 8px; font-size: 13px; }
  dialog.card { width: 480px; padding: 24px 24px 0; color: var(--text); }
  dialog.card.broad { width: 880px; }
  dialog::backdrop { background: #000a; }
  dialog h2 { font-size: 18px; overflow-wrap: anywhere; }
  dialog { scroll-padding-bottom: 130px; }
  dialog .foot { position: sticky; bottom: 0; padding: 8px 0 20px; background: var(--surface); }
`;

export const staffStyles = [layout, data, controls];
