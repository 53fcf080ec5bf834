import { html, type TemplateResult } from 'lit';
import type { CaseState, Referral, Standing } from '../../protocol/cases.ts';
import type { CaseFile, CaseList, TimelineEntry } from '../../protocol/staff.ts';
import { placeholder } from '../components/placeholder.ts';
import { call, download, fetchFile } from './hub-client.ts';
import { button, choice, type Fields, field, reasonField, sentence, table, tag, when } from './parts.ts';
import { StaffView } from './staff-view.ts';

const tabs: [CaseState, string][] = [
  ['referred', 'To decide'],
  ['review', 'With proctors'],
  ['dismissed', 'Dismissed'],
  ['decided', 'Decided'],
  ['expired', 'Expired'],
];
const referrals: Record<Referral, string> = {
  proxy: 'Possible stand-in',
  confirmed: 'Confirmed by a proctor',
  'cannot-tell': 'Proctor could not tell',
  unreviewed: 'No proctor reviewed it',
  reopened: 'Reopened',
};

function standingTags({ state, referral, decision, held }: Standing): TemplateResult {
  const main =
    state === 'referred' && referral
      ? tag(referrals[referral], ['proxy', 'confirmed'].includes(referral) ? 'danger' : 'warning')
      : tag(sentence(state === 'decided' && decision ? decision : state), decision === 'cleared' ? 'good' : 'neutral');
  return html`${main} ${held ? tag('Held for appeal', 'accent') : ''}`;
}

function happened({ event, detail }: TimelineEntry): string {
  if (event === 'opened') return detail === 'true' ? 'Signed pack exported' : 'Plain clip opened';
  if (event === 'held') return detail === 'true' ? 'Held for appeal' : 'Hold released';
  const title = event === 'rechecked' ? 'Identity re-check' : sentence(event);
  return detail ? `${title}: ${detail.replaceAll('-', ' ')}` : title;
}

export class CaseListScreen extends StaffView<CaseList> {
  #page = 0;

  protected load(): Promise<CaseList> {
    return call('GET', `/cases?${new URLSearchParams({ state: this.detail || 'referred', page: String(this.#page) })}`);
  }

  protected show({ cases, counts, more }: CaseList): TemplateResult {
    const turn = (by: number) => (): unknown => {
      this.#page += by;
      return this.refresh();
    };
    const rows = cases.map(({ id, person, seat, title, reported, standing }) => [
      html`<a href="#case/${id}">${person.name || `Seat ${seat}`}</a> <span class="muted">${person.studentId}</span>`,
      title,
      reported.reason,
      when(reported.start * 1000),
      standingTags(standing),
    ]);
    const tab = ([state, text]: (typeof tabs)[number]): TemplateResult =>
      button(
        `${text} · ${counts[state] ?? 0}`,
        () => location.assign(`#cases/${state}`),
        state === (this.detail || 'referred') ? '' : 'quiet',
      );
    return html`<div class="row"><h1>Cases</h1>${tabs.map(tab)}</div>
      <section class="card">${table(['Candidate', 'Sitting', 'Flag', 'When', 'Standing'], rows, 'There is no case here.')}</section>
      <div class="row">${this.#page > 0 ? button('Newer', turn(-1)) : ''}${more ? button('Older', turn(1)) : ''}</div>`;
  }
}

/** One case. A plain clip lives in this element's memory, and goes when the officer leaves it. */
export class CaseScreen extends StaffView<CaseFile> {
  readonly #clips: { hidden?: string; plain?: string } = {};

  get #path(): string {
    return `/cases/${encodeURIComponent(this.detail)}`;
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    for (const url of Object.values(this.#clips)) URL.revokeObjectURL(url);
  }

  protected async load(): Promise<CaseFile> {
    const file = await call<CaseFile>('GET', this.#path);
    if (file.clip) this.#clips.hidden ??= await fetchFile('GET', `${this.#path}/hidden-clip`);
    return file;
  }

  protected show(file: CaseFile): TemplateResult {
    const { person, seat, title, reported, standing, timeline, expiresMs } = file;
    const { state, held } = standing;
    const isWithStaff = state === 'referred' || state === 'decided';
    const { hidden, plain } = this.#clips;
    const video = (url: string, label: string): TemplateResult =>
      html`<video src=${url} aria-label=${label} controls controlslist="nodownload" muted></video>`;
    const missing = placeholder('cameraOff', 'No clip', 'It has not arrived, or is gone. The timeline may say why.');
    const sealed = placeholder(
      'lock',
      'Sealed',
      isWithStaff ? 'Opening it needs a reason, and is logged.' : 'It opens only once the case is with staff.',
    );
    const rows = timeline.map((entry) => [when(entry.atMs), happened(entry), entry.actor, entry.note]);
    return html`<div class="row"><h1>${person.name || `Seat ${seat}`} ${standingTags(standing)}</h1>
        ${isWithStaff ? button('Export signed pack', () => this.#exportPack()) : ''}
        ${state === 'expired' ? '' : button(held ? 'Release hold' : 'Hold for appeal', () => this.#act(held ? 'Release hold' : 'Hold for appeal', 'hold', { held: !held }))}
        ${state === 'dismissed' || state === 'decided' ? button('Reopen', () => this.#act('Reopen', 'reopen')) : ''}
        ${state === 'referred' ? button('Decide', () => this.#decide(), 'primary') : ''}</div>
      <p><strong>${reported.reason}</strong> <span class="muted">· ${when(reported.start * 1000)} · ${title} · seat ${seat}
        ${person.studentId && `· ${person.studentId}`} ${expiresMs ? html`· evidence is deleted on ${when(expiresMs)}` : ''}</span></p>
      <div class="pair">
        <section class="card stack"><h2>Hidden clip</h2>
          ${file.clip && hidden ? video(hidden, 'Hidden clip') : html`<div class="screen">${missing}</div>`}</section>
        <section class="card stack"><h2>Plain clip</h2>
          ${plain ? video(plain, 'Plain clip') : html`<div class="screen">${file.plainClip ? sealed : missing}</div>`}
          ${isWithStaff && file.plainClip && !plain ? button('Open plain clip', () => this.#open()) : ''}</section>
      </div>
      <section class="card stack"><h2>Timeline</h2>${table(['When', 'What', 'Who', 'Reason'], rows, '')}</section>`;
  }

  #withWarrant(title: string, confirm: string, submit: (fields: Fields) => Promise<void>): unknown {
    return this.ask({
      title,
      confirm,
      body: () => html`${reasonField}${field('Your passphrase', 'passphrase', 'password')}`,
      submit,
    });
  }

  #open(): unknown {
    return this.#withWarrant('Open the plain clip', 'Open', async (fields) => {
      this.#clips.plain = await fetchFile('POST', `${this.#path}/plain-clip`, fields);
    });
  }

  #exportPack(): unknown {
    return this.#withWarrant('Export a signed pack, with the plain clip', 'Export', (fields) =>
      download(`case-${this.detail}.zip`, `${this.#path}/pack`, fields),
    );
  }

  #decide(): unknown {
    const decision = choice('Decision', 'decision', [
      ['', 'Choose…'],
      ['cleared', 'Cleared: no misconduct'],
      ['upheld', 'Upheld: misconduct'],
    ]);
    return this.#act('Record decision', 'decision', {}, decision);
  }

  #act(title: string, action: string, fixed: object = {}, extra?: TemplateResult): unknown {
    const submit = (fields: Fields): Promise<null> => call('POST', `${this.#path}/${action}`, { ...fields, ...fixed });
    return this.ask({ title, confirm: title, body: () => html`${extra}${reasonField}`, submit });
  }
}
