import { css } from 'lit';

/** Goes first in each element's `styles`. The colours are in theme.css. */
export const baseStyles = css`
  *, *::before, *::after { box-sizing: border-box; }
  h1, h2, h3, p, ul, ol, dl, dd, figure { margin: 0; padding: 0; }
  h1, h2, h3 { font-weight: 600; letter-spacing: -0.01em; }
  ul, ol { list-style: none; }
  svg { flex: none; }
  :focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
  * { scrollbar-width: thin; scrollbar-color: var(--line) transparent; }

  button {
    display: inline-flex; align-items: center; justify-content: center; gap: 8px;
    min-height: 36px; padding: 0 14px;
    border: 1px solid var(--line); border-radius: 8px;
    background: var(--raised); color: var(--text);
    font: inherit; font-weight: 500; cursor: pointer;
  }
  button:hover:enabled { filter: brightness(1.18); }
  button:disabled { opacity: 0.5; cursor: default; }
  button.primary { border-color: transparent; background: var(--accent); color: var(--on-colour); font-weight: 600; }
  button.quiet { border-color: transparent; background: none; color: var(--muted); }

  kbd {
    min-width: 18px; padding: 0 4px; border-radius: 4px;
    background: color-mix(in srgb, currentColor 14%, transparent);
    font: 600 11px/18px Inter, sans-serif; text-align: center; display: inline-block;
  }

  .muted { color: var(--muted); }
  .good { --tone: var(--good); }
  .warning { --tone: var(--warning); }
  .danger { --tone: var(--danger); }
  .technical { --tone: var(--technical); }
  .accent { --tone: var(--accent); }
  .neutral { --tone: var(--muted); }
  .badge {
    display: inline-flex; align-items: center; gap: 5px; padding: 1px 8px; border-radius: 999px;
    background: color-mix(in srgb, var(--tone, var(--muted)) 15%, transparent); color: var(--tone, var(--muted));
    font-size: 12px; font-weight: 500; line-height: 20px; white-space: nowrap;
  }
`;
