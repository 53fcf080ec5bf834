import { css, html, type PropertyValues, type TemplateResult } from 'lit';
import { maxMessageLength } from '../../protocol/exam.ts';
import { messageTextSchema } from '../../protocol/feed-messages.ts';
import { DeskDialog } from './desk-dialog.ts';
import type { LiveFeed } from './live-feed.ts';
import { nameOf } from './words.ts';

const problems = {
  empty: 'Write a message first.',
  unfit: 'The message has hidden control characters. Type it rather than pasting it.',
  unanswered: 'The centre did not answer. Send it again: it will not arrive twice.',
  refused: 'Not sent: you have sent several messages just now. Wait 20 seconds and send it again.',
};

/** A message is of the moment, so it waits here, in the proctor's sight, and not in an outbox. */
export class MessageDialog extends DeskDialog {
  static override properties = { stage: { state: true }, draft: { state: true } };
  static override styles = [
    DeskDialog.styles,
    css`
      label { display: grid; gap: 4px; font-size: 13px; }
      textarea {
        padding: 8px 10px; border: 1px solid var(--muted); border-radius: 8px; resize: vertical;
        background: var(--page); color: var(--text); font: inherit; font-size: 14px;
      }
      .buttons { align-items: center; }
      .count { margin-right: auto; font-size: 12px; font-variant-numeric: tabular-nums; }
      [role='alert'] { color: var(--warning); }
      [role='alert']:empty { position: absolute; }
      blockquote {
        margin: 0; padding: 8px 12px; border-left: 3px solid var(--good); background: var(--page);
        overflow-wrap: anywhere; white-space: pre-wrap;
      }
    `,
  ];

  declare pseudonym: string;
  declare feed: Pick<LiveFeed, 'ask'>;
  declare private stage: 'writing' | 'sending' | 'sent' | keyof typeof problems;
  declare private draft: string;
  /** The hub stores an id once, so a text keeps its id until the hub has answered. */
  #unanswered: { id: string; text: string } | undefined;

  constructor() {
    super();
    this.stage = 'writing';
    this.draft = '';
  }

  override updated(changed: PropertyValues): void {
    if (changed.has('stage') && this.stage === 'sent') this.renderRoot.querySelector('button')?.focus();
  }

  override render(): TemplateResult {
    const name = nameOf(this.pseudonym);
    if (this.stage === 'sent') {
      return this.frame(
        'The centre has your message',
        html`<blockquote>${this.draft.trim()}</blockquote>
          <p class="muted">The invigilator sees it with the seat of ${name}. No answer comes here.</p>
          <div class="buttons"><button class="primary" @click=${this.close}>Done</button></div>`,
      );
    }
    const { stage } = this;
    return this.frame(
      `Message the invigilator about ${name}`,
      html`<form @submit=${this.#send}>
        <p class="muted">They know which seat this is, and can go and look. The candidate does not see it.</p>
        <label>Message<textarea rows="4" maxlength=${maxMessageLength} ?readonly=${stage === 'sending'}
          @input=${({ target }: { target: HTMLTextAreaElement }) => (this.draft = target.value)}></textarea></label>
        <p role="alert">${stage === 'writing' || stage === 'sending' ? '' : problems[stage]}</p>
        <div class="buttons">
          <span class="count muted">${this.draft.length} of ${maxMessageLength}</span>
          <button class="primary">${stage === 'sending' ? 'Sending…' : 'Send'}</button>
          <button type="button" @click=${this.close}>Cancel</button>
        </div>
      </form>`,
    );
  }

  async #send(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (this.stage === 'sending') return;
    const { data: text } = messageTextSchema.safeParse(this.draft.replaceAll('\t', ' '));
    if (!text) {
      this.stage = this.draft.trim() ? 'unfit' : 'empty';
      return;
    }
    if (this.#unanswered?.text !== text) this.#unanswered = { id: crypto.randomUUID(), text };
    this.stage = 'sending';
    const reply = await this.feed.ask({ action: 'message', pseudonym: this.pseudonym, text }, this.#unanswered.id);
    if (reply) this.#unanswered = undefined;
    this.stage = reply ? (reply.refused ? 'refused' : 'sent') : 'unanswered';
  }
}

customElements.define('message-dialog', MessageDialog);
