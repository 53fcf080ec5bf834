import { css } from 'lit';

export const wallStyles = css`
  :host { display: block; }
  ul { display: grid; grid-template-columns: repeat(auto-fill, minmax(max(200px, 15%), 1fr)); gap: 14px; }
  ul.small { grid-template-columns: repeat(auto-fill, minmax(max(200px, 30%), 1fr)); }
  ul.large { grid-template-columns: repeat(auto-fill, minmax(130px, 1fr)); gap: 8px; }
  li {
    position: relative; overflow: hidden; scroll-margin: 8px;
    border: 1px solid var(--line); border-radius: var(--radius); background: var(--surface);
  }
  li.flagged { border-color: var(--tone); box-shadow: 0 0 0 1px var(--tone); }
  li.selected:not(:focus-visible) { outline: 2px solid var(--text); outline-offset: 2px; }
  .view { position: relative; aspect-ratio: 4 / 3; background: var(--page); contain: strict; container-type: size; content-visibility: auto; }
  .view > .placeholder, live-picture { position: absolute; inset: 0; }
  .view > .technical { background: repeating-linear-gradient(135deg, #171729 0 10px, #1c1c33 10px 20px); }
  .view > .accent { background: color-mix(in srgb, var(--accent) 10%, var(--page)); }
  button { min-height: 24px; padding: 0 7px; gap: 4px; font-size: 12px; white-space: nowrap; }
  button:focus-visible { outline-offset: 1px; }
  .raised {
    position: absolute; top: 5px; left: 5px; border: 0;
    background: var(--tone); color: var(--on-colour); font-weight: 600;
  }
  .raised.past { background: var(--page); color: var(--tone); }
  .actions { position: absolute; right: 5px; bottom: 5px; display: flex; gap: 4px; opacity: 0; }
  li:is(:hover, :focus-within) .actions { opacity: 1; }
  @media (hover: none) { .actions { opacity: 1; } }
  .caption { padding: 6px 12px 8px; }
  h3 { overflow: hidden; font-size: 14px; text-overflow: ellipsis; white-space: nowrap; }
  .facts {
    display: flex; align-items: center; justify-content: space-between; height: 22px;
    color: var(--muted); font-size: 12px; white-space: nowrap;
  }
  .facts .badge { margin-right: -6px; background: var(--tone); color: var(--on-colour); font-weight: 600; padding: 0 7px; }
  .state::before {
    content: ''; display: inline-block; width: 7px; height: 7px; margin-right: 5px;
    border-radius: 50%; background: var(--tone);
  }
  .caveat { position: absolute; bottom: 5px; left: 5px; }
  .caveat .badge { background: var(--page); font-size: 11px; line-height: 18px; }

  .large .caption { padding: 3px 8px 4px; }
  .large h3 { font-size: 12px; font-weight: 500; }
  .large .placeholder { gap: 0; padding: 4px; font-size: 11px; line-height: 1.25; }
  .large .placeholder svg { width: 20px; height: 20px; margin-bottom: 3px; }
  .large .placeholder strong { font-size: 13px; }
  /* On a small tile the label would cover the head and the gaze marker. */
  .large .raised { top: auto; bottom: 3px; left: 3px; }
  .large .flagged :is(.actions, .caveat) { top: 3px; bottom: auto; }
  .large .flagged .placeholder { padding-bottom: 28px; }
  .large .flagged .placeholder svg { display: none; }
  .large button { padding: 0 6px; font-size: 11px; }
`;
