import { type CSSResultGroup, css, html, LitElement, type TemplateResult } from 'lit';
import { baseStyles } from '../components/base-styles.ts';

/** A modal dialog that is open for as long as it is on the page. Dispatches `dismiss` to be taken off. */
export abstract class DeskDialog extends LitElement {
  static override styles: CSSResultGroup = [
    baseStyles,
    css`
      dialog {
        width: min(480px, 100vw - 32px); padding: 24px; border: 1px solid var(--line); border-radius: 14px;
        background: var(--surface); color: var(--text);
      }
      dialog[open], form { display: grid; gap: 14px; }
      dialog::backdrop { background: rgb(0 0 0 / 60%); }
      h2 { font-size: 17px; }
      .buttons { display: flex; justify-content: flex-end; gap: 8px; }
    `,
  ];

  /** Closing it gives the focus back to where it was. */
  protected readonly close = (): void => this.renderRoot.querySelector('dialog')?.close();

  override firstUpdated(): void {
    this.renderRoot.querySelector('dialog')?.showModal();
  }

  protected frame(title: string, content: TemplateResult): TemplateResult {
    // Focusable, so that keys are the dialog's wherever in it one has clicked, and never reach the desk's shortcuts.
    return html`<dialog aria-labelledby="title" tabindex="-1" @close=${() => this.dispatchEvent(new Event('dismiss'))}>
      <h2 id="title">${title}</h2>
      ${content}
    </dialog>`;
  }
}
