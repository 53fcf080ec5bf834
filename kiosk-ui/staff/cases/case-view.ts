import { html, nothing, type TemplateResult } from 'lit';
import { happened, isAboutIdentity, referenceOf } from '../../../protocol/case-words.ts';
import type { CaseFile, CaseView } from '../../../protocol/staff.ts';
import type { CaseFace } from '../../../protocol/staff-checkin.ts';
import type { CaseContext } from '../../../protocol/staff-day.ts';
import { placeholder } from '../../components/placeholder.ts';
import { kindTitles, nameOf } from '../../proctor/words.ts';
import { call, download, fetchFile } from '../hub-client.ts';
import { clockOf, dayOf, dotted, facts, heading, muted, section, table, when } from '../parts.ts';
import { logList } from '../room/log-list.ts';
import { materialsOf } from '../sittings/words.ts';
import { StaffView } from '../staff-view.ts';
import { caseFaceStyles, caseFaces, inMemory, type ShownFace } from './case-faces.ts';
import { deciding, underWarrant, withReason } from './case-questions.ts';
import { clip, clipStyles } from './clip-pair.ts';
import { kindOf, standingTags } from './words.ts';

type Data = CaseView & { context: CaseContext };

const isWithStaff = ({ standing: { state } }: CaseFile): boolean => state === 'referred' || state === 'decided';

function particulars(file: Data): TemplateResult {
  const { reported, pseudonym, expiresMs, context } = file;
  const others = context.otherCases.map(
    (other) =>
      html`<p><a href="#case/${other.id}">${clockOf(other.reported.start * 1000)} ${kindOf(other)}</a> ${standingTags(other.standing)}</p>`,
  );
  return facts(
    ['Reason', reported.reason],
    [
      'When',
      html`${when(reported.start * 1000)}${reported.end ? `, for ${Math.round(reported.end - reported.start)} s` : ''}`,
    ],
    ['Permitted', materialsOf(context.sitting)],
    ['No flag for', context.detectorsOff.map((kind) => kindTitles[kind]).join(', ')],
    ['Pseudonym', nameOf(pseudonym)],
    ['Reference', `Case ${referenceOf(file.id)}`],
    ['Other flags', others.length > 0 ? html`<div class="stack tight">${others}</div>` : 'None in this attempt'],
    ['Kept', expiresMs && `The evidence is deleted on ${dayOf(expiresMs)}`],
  );
}

/** One case. A plain clip lives in this element's memory, and goes when the officer leaves it. */
export class CaseScreen extends StaffView<Data> {
  static override styles = [...StaffView.styles, clipStyles, caseFaceStyles];
  #faces: ShownFace[] | undefined;
  readonly #clips: { hidden?: string; plain?: string } = {};

  get #path(): string {
    return `/cases/${encodeURIComponent(this.detail)}`;
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    for (const url of Object.values(this.#clips)) URL.revokeObjectURL(url);
    for (const { url } of this.#faces ?? []) URL.revokeObjectURL(url);
  }

  protected async load(): Promise<Data> {
    const [file, context] = await Promise.all([
      call<CaseView>('GET', this.#path),
      call<CaseContext>('GET', `${this.#path}/context`),
    ]);
    if (file.clip) this.#clips.hidden ??= await fetchFile('GET', `${this.#path}/hidden-clip`);
    return { ...file, context };
  }

  protected show(file: Data): TemplateResult {
    const { person, seat, title, standing, timeline, context } = file;
    const rows = timeline.map((entry) => [when(entry.atMs), happened(entry), entry.actor, entry.note]);
    const name = html`${person.name || `Seat ${seat}`} ${standingTags(standing)}`;
    return html`${heading(name, dotted(kindOf(file), title, `seat ${seat}`, person.studentId), ...this.#buttons(file))}
      ${this.#bothClips(file)}
      <div class="pair">${section('The flag', [], particulars(file))}
        ${section('In the room', [], context.log.length > 0 ? logList(context.log) : muted('Nothing was logged about them or the room.'))}</div>
      ${section('Timeline', [], table(['When', 'What', 'Who', 'Reason'], rows, ''))}`;
  }

  #buttons(file: Data): unknown[] {
    const [{ state, held }, path] = [file.standing, this.#path];
    const hold = held ? 'Release hold' : 'Hold for appeal';
    const pack = underWarrant('Export a signed pack, with the plain clip', 'Export', (fields) =>
      download(`case-${file.id}.zip`, `${path}/pack`, fields),
    );
    return [
      isWithStaff(file) && this.asking('Export signed pack', () => pack),
      state !== 'expired' && this.asking(hold, () => withReason(hold, `${path}/hold`, { held: !held })),
      (state === 'dismissed' || state === 'decided') &&
        this.asking('Reopen', () => withReason('Reopen', `${path}/reopen`)),
      state === 'review' &&
        this.asking('Refer to staff', () => withReason('Refer to staff', `${path}/refer`), 'primary'),
      state === 'referred' && this.asking('Decide', () => deciding(file), 'primary'),
    ];
  }

  #facesToCompare(file: CaseFile): TemplateResult {
    const opening = underWarrant('Show the faces', 'Show', async (fields) => {
      this.#faces = (await call<CaseFace[]>('POST', `${this.#path}/faces`, fields)).map(inMemory);
    });
    const sealed = html`<div class="screen">${placeholder('face', 'Who checked in, and who was seen', 'Showing them needs a reason, and is logged.')}
      ${isWithStaff(file) ? this.asking('Show the faces', () => opening) : nothing}</div>`;
    return section('Faces', [], this.#faces ? caseFaces(this.#faces) : sealed);
  }

  #bothClips(file: CaseFile): TemplateResult {
    const { hidden, plain } = this.#clips;
    const opening = underWarrant('Open the plain clip', 'Open', async (fields) => {
      this.#clips.plain = await fetchFile('POST', `${this.#path}/plain-clip`, fields);
    });
    const absence =
      file.standing.state === 'expired'
        ? 'The evidence was deleted when the case expired.'
        : 'It has not arrived, or is gone. The timeline may say why.';
    const missing = html`<div class="screen">${placeholder('cameraOff', 'No clip', absence)}</div>`;
    const why = isWithStaff(file)
      ? 'Opening it needs a reason, and is logged.'
      : 'It opens only once the case is with staff.';
    const sealed = html`<div class="screen">${placeholder('lock', 'Sealed', why)}
      ${isWithStaff(file) ? this.asking('Open plain clip', () => opening) : nothing}</div>`;
    const plainSide = file.plainClip ? (plain ? clip(plain, 'Plain clip', file.plainClip.start) : sealed) : missing;
    return html`<div class="pair clips ${file.clip || file.plainClip || isAboutIdentity(file) ? '' : 'bare'}">
      ${file.reported.kind === 'proxy' && !file.clip ? nothing : section('Hidden clip', [], file.clip && hidden ? clip(hidden, 'Hidden clip', file.clip.start) : missing)}
      ${isAboutIdentity(file) ? this.#facesToCompare(file) : nothing}
      ${section('Plain clip', [plain && hidden && html`<span class="muted small">The two play in step</span>`], plainSide)}</div>`;
  }
}
