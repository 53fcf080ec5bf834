import { css, html, type TemplateResult } from 'lit';
import { DeskDialog } from './desk-dialog.ts';
import { shortcutsAreOn, switchShortcuts } from './shortcuts.ts';

const keys: [keys: string[], does: string][] = [
  [['N'], 'Open the most urgent flag'],
  [['J', 'K'], 'Move down or up the list'],
  [['C'], 'Confirm'],
  [['D'], 'Dismiss, or acknowledge a fault'],
  [['U'], 'Cannot tell'],
  [['Z'], 'Undo your last verdict'],
  [['P'], 'Play or pause the clip'],
  [[',', '.'], 'Go back or on half a second'],
  [['M'], 'Message the invigilator about this candidate'],
  [['Esc'], 'Close the flag'],
  [['Arrows'], 'Move about the wall'],
];

export class KeysDialog extends DeskDialog {
  static override styles = [
    DeskDialog.styles,
    css`
      dl { display: grid; grid-template-columns: auto 1fr; gap: 6px 16px; }
      label { display: flex; align-items: center; gap: 10px; min-height: 24px; }
      input { width: 18px; height: 18px; margin: 0; accent-color: var(--accent); }
    `,
  ];

  override render(): TemplateResult {
    return this.frame(
      'Keys',
      html`<dl>${keys.map(([names, does]) => html`<dt>${names.map((name) => html`<kbd>${name}</kbd> `)}</dt><dd>${does}</dd>`)}</dl>
        <label><input type="checkbox" .checked=${shortcutsAreOn()}
          @change=${({ target }: { target: HTMLInputElement }) => switchShortcuts(target.checked)} />Use single-key shortcuts</label>
        <div class="buttons"><button @click=${this.close}>Close</button></div>`,
    );
  }
}

customElements.define('keys-dialog', KeysDialog);
