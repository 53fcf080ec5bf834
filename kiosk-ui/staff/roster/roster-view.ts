import { html, type TemplateResult } from 'lit';
import {
  type Attendance,
  type RosterFilter,
  type RosterView,
  rosterPageSize,
} from '../../../protocol/staff-checkin.ts';
import { kindTitles, type Label } from '../../proctor/words.ts';
import { call } from '../hub-client.ts';
import { actions, dotted, emptyCard, labelled, pager, searchBox, table, tabs } from '../parts.ts';
import { noting, recordingTimeLost } from '../room/room-questions.ts';
import { SittingView } from '../sittings/sitting-view.ts';
import { importingRoster } from './import-question.ts';
import { admittingByHand, arranging, arrivingLate, assigningSeats, markingAbsent } from './roster-questions.ts';

type Entry = RosterView['entries'][number];

const filters: [RosterFilter, string][] = [
  ['all', 'Everyone'],
  ['absent', 'Not seated'],
  ['arranged', 'With arrangements'],
  ['no-photo', 'No photo'],
];
const photoWords = { photo: 'On file', none: 'None', declined: 'Declined matching' };
const attendanceLabels: Record<Attendance, Label> = {
  expected: { text: 'Expected', tone: 'neutral' },
  arrived: { text: 'Arrived late', tone: 'accent' },
  'no-show': { text: 'No-show', tone: 'warning' },
  seated: { text: 'Seated', tone: 'good' },
  finished: { text: 'Finished', tone: 'neutral' },
};

/** Who may sit one sitting, where, with which arrangements, and whether they have come. */
export class RosterScreen extends SittingView<RosterView> {
  protected readonly tabName = 'roster';
  #wanted = { search: '', page: 0 };

  get #supervises(): boolean {
    return this.account.role !== 'admin' && this.data?.sitting.phase !== 'before';
  }

  protected load(): Promise<RosterView> {
    const { search, page } = this.#wanted;
    return call('GET', `${this.path}/roster?${new URLSearchParams({ search, page: String(page), filter: this.tab })}`);
  }

  protected override isCostly(): boolean {
    return this.hasLongRoster;
  }

  protected buttons(view: RosterView): unknown[] {
    const { id, counts } = view.sitting;
    const stillExpected = counts.listed > counts.seated + counts.finished + counts.noShows;
    return [
      this.#supervises && stillExpected && this.asking('Mark no-shows', () => markingAbsent(id)),
      this.organises && counts.withSeat < counts.listed && this.asking('Assign seats', () => assigningSeats(view)),
      this.organises &&
        this.asking('Import a roster', () => importingRoster(view.sitting), counts.listed > 0 ? '' : 'primary'),
    ];
  }

  protected content(view: RosterView): TemplateResult {
    const { sitting, entries, found, page } = view;
    if (sitting.counts.listed === 0) {
      return emptyCard(
        'list',
        'Nobody is listed yet',
        'Import the class list as Canvas, Moodle, Blackboard or your student system exports it.',
      );
    }
    const want = (wanted: { search?: string; page: number }): unknown => {
      Object.assign(this.#wanted, wanted);
      return this.refresh();
    };
    const hrefOf = (filter: string): string => `#roster/${sitting.id}/${filter}`;
    return html`<section class="card stack">
      <div class="row">${tabs(
        'Show',
        filters.map(([filter, text]) => [hrefOf(filter), text]),
        hrefOf(this.tab || 'all'),
        'pills',
      )}
        <span class="grow"></span>${searchBox((search) => want({ search, page: 0 }), 'Name, number or seat')}</div>
      ${table(
        ['Name', 'Student number', 'Seat', 'Attendance', 'Arrangements', 'Photo', ''],
        entries.map((entry) => this.#row(view, entry)),
        'No candidate fits.',
      )}${pager(page, rosterPageSize, found, (to) => want({ page: to }))}</section>`;
  }

  #row(view: RosterView, entry: Entry): unknown[] {
    const { name, studentId, seat, seatedAt, attendance, extraMinutes, grantedMinutes, detectorsOff, onFile } = entry;
    const { id } = view.sitting;
    const isAwaited = this.#supervises && attendance !== 'seated' && attendance !== 'finished';
    const hasLeft = this.#supervises && attendance === 'finished';
    const target = { sitting: view.sitting, person: entry };
    const extra = extraMinutes + grantedMinutes;
    const unflagged = detectorsOff.map((kind) => kindTitles[kind].toLowerCase()).join(', ');
    return [
      html`<strong>${name}</strong>`,
      studentId,
      seatedAt && seat && seatedAt !== seat ? `${seatedAt}, not ${seat}` : (seatedAt ?? seat),
      labelled(attendanceLabels[attendance]),
      dotted(
        extra > 0 && `+${extra} min${grantedMinutes ? ` in all, ${extraMinutes} arranged` : ''}`,
        unflagged && `No flag for ${unflagged}`,
      ),
      html`<span class="muted">${photoWords[onFile]}</span>`,
      actions(
        isAwaited && attendance !== 'arrived' && this.asking('Late', () => arrivingLate(id, entry), 'quiet', name),
        isAwaited && attendance === 'expected' && this.asking('No-show', () => markingAbsent(id, entry), 'quiet', name),
        isAwaited && this.asking('Admit', () => admittingByHand(id, view.freeSeats, entry), 'quiet', name),
        hasLeft && this.asking('Incident', () => noting(target), 'quiet', name),
        hasLeft && this.asking('Time lost', () => recordingTimeLost(target), 'quiet', name),
        this.organises && this.asking('Arrange', () => arranging(view, entry), '', name),
      ),
    ];
  }
}
