import { css, html, type TemplateResult } from 'lit';
import type { PlanView } from '../../../protocol/staff-day.ts';
import { icon } from '../../components/icons.ts';
import { closing, opening, showingCode } from '../check-in/box-questions.ts';
import { call } from '../hub-client.ts';
import { actions, clockOf, count, dayOf, dotted, facts, linkButton, muted, section, sentence } from '../parts.ts';
import { importingRoster } from '../roster/import-question.ts';
import { deleting, inviting, planning, revoking } from './plan-questions.ts';
import { SittingView } from './sitting-view.ts';
import { materialsOf } from './words.ts';

interface Step {
  title: string;
  done: boolean;
  words: string;
  buttons: unknown[];
}

function stepItem({ title, done, words, buttons }: Step, at: number, isNext: boolean): TemplateResult {
  return html`<li class=${done ? 'good' : isNext ? 'accent' : 'neutral'}>
    <span class="mark">${done ? icon('check') : at + 1}</span>
    <div><h3>${title}<span class="unseen">${done ? ', done' : ', to do'}</span></h3>${muted(words)}</div>${actions(...buttons)}</li>`;
}

function readinessWords({ ready, warning, unchecked, checking, ...failing }: PlanView['readiness']): string {
  const toFix = failing.offline + failing.fault + failing['no-answer'];
  const parts: [number, string][] = [
    [ready, 'ready'],
    [warning, 'with a warning'],
    [toFix, 'to fix'],
    [unchecked + checking, 'not checked'],
  ];
  return (
    dotted(...parts.map(([seats, words]) => seats > 0 && `${seats} ${words}`)) ||
    'No box is free. Another sitting has them all, or an admin has yet to enrol one.'
  );
}

/** What a sitting is, and the steps to its doors opening. */
export class PlanScreen extends SittingView<PlanView> {
  static override styles = [
    ...SittingView.styles,
    css`
      .steps > li { display: grid; grid-template-columns: auto minmax(0, 1fr) auto; gap: 14px; align-items: center; padding: 12px 0; }
      .steps > li:last-child { padding-bottom: 0; }
      .steps .row { justify-content: end; }
      .mark {
        display: grid; place-content: center; width: 28px; height: 28px; border-radius: 50%; font-weight: 600;
        background: color-mix(in srgb, var(--tone) 15%, transparent); color: var(--tone);
      }
      .steps .accent .mark { background: var(--accent); color: var(--on-colour); }
      .facts { grid-template-columns: minmax(0, 1fr); gap: 0; }
      .facts dd:not(:last-child) { margin-bottom: 8px; }
      .proctor { flex-wrap: nowrap; }
    `,
  ];
  protected readonly tabName = 'plan';

  protected load(): Promise<PlanView> {
    return call('GET', this.path);
  }

  protected buttons({ sitting, hidingWarnings }: PlanView): unknown[] {
    if (!this.organises) return [];
    return [
      sitting.counts.seated + sitting.counts.finished === 0 && this.asking('Delete', () => deleting(sitting), 'quiet'),
      this.asking('Edit', () => planning(hidingWarnings, sitting)),
    ];
  }

  protected content(view: PlanView): TemplateResult {
    const { sitting, invitations } = view;
    const steps = this.#steps(view);
    const next = steps.findIndex(({ done }) => !done);
    const proctors = invitations.map(
      (invitation) => html`<li class="row compact proctor"><div class="grow">${invitation.proctor}
          <p class="muted small">Until ${dayOf(invitation.expiresMs)}, ${clockOf(invitation.expiresMs)}</p></div>
        ${this.organises ? this.asking('Revoke', () => revoking(invitation), 'quiet', invitation.proctor) : ''}</li>`,
    );
    const details = facts(
      ['Address', sitting.site?.url ?? 'None: candidates stay on the kiosk page'],
      ['Other hosts', sitting.site?.hosts.join(', ')],
      ['Quiz password', sitting.hasQuizPassword ? 'Stored, and shown after check-in' : 'None'],
      ['Permitted', materialsOf(sitting)],
      ['Proctors see', `${sentence(sitting.hiding)} clips${sitting.clipsOnly ? ' only' : ' and live avatars'}`],
    );
    return html`<div class="split">
      ${section('Before the doors open', [], html`<ol class="list steps">${steps.map((step, at) => stepItem(step, at, at === next))}</ol>`)}
      <div class="stack">
        ${section('The exam', [], details, html`<p class="muted small">Invigil shows the time left, and closes no exam. The exam platform's own timer is separate.</p>`)}
        ${section('Proctors', [], proctors.length > 0 ? html`<ul class="list">${proctors}</ul>` : muted('Nobody is invited.'))}</div></div>`;
  }

  #steps(view: PlanView): Step[] {
    const { sitting, invitations, readiness, openSeats, hidingWarnings } = view;
    const [{ id, counts, site, endsAt }, { organises }] = [sitting, this];
    const { listed, withSeat, withPhoto } = counts;
    const seats = Object.values(readiness).reduce((sum, each) => sum + each, 0);
    const missing = [!endsAt && 'its times', !site && "the exam's address"].filter(Boolean).join(' and ');
    return [
      {
        title: 'Describe the exam',
        done: !missing,
        words: missing ? `Still to set: ${missing}.` : 'Its times and address are set.',
        buttons: [organises && missing && this.asking('Set them', () => planning(hidingWarnings, sitting))],
      },
      {
        title: 'Import the roster',
        done: listed > 0,
        words:
          listed > 0
            ? `${count(listed, 'candidate is', 'candidates are')} listed.`
            : 'From Canvas, Moodle, Blackboard or your student system.',
        buttons: [organises && this.asking('Import a roster', () => importingRoster(sitting))],
      },
      {
        title: 'Assign seats, extra time and accommodations',
        done: listed > 0 && withSeat === listed,
        words:
          listed > 0
            ? `${withSeat} of ${listed} have a seat. Without one, they take any that is open.`
            : 'Once there is a roster.',
        buttons: [linkButton('Open the roster', `#roster/${id}`)],
      },
      {
        title: 'Put photos on file',
        done: listed > 0 && withPhoto === listed,
        words: `${listed > 0 ? `${withPhoto} of ${listed} have one. ` : ''}Without one, a face is matched with the card.`,
        buttons: [organises && linkButton('Face database', '#faces')],
      },
      {
        title: 'Invite proctors',
        done: invitations.length > 0,
        words: 'They see pseudonyms and hidden video, and never a name.',
        buttons: [organises && this.asking('Invite a proctor', () => inviting(sitting))],
      },
      {
        title: 'Check the seats',
        done: seats > 0 && readiness.ready + readiness.warning === seats,
        words: readinessWords(readiness),
        buttons: [linkButton('See each seat', `#readiness/${id}`)],
      },
      {
        title: 'Open check-in',
        done: openSeats.length > 0,
        words:
          openSeats.length > 0
            ? `${count(openSeats.length, 'box is', 'boxes are')} open.`
            : 'Write down the offline code first.',
        buttons: [
          this.account.role !== 'admin' && this.asking('Offline code', () => showingCode(sitting)),
          openSeats.length > 0 && this.asking('Close boxes', () => closing(sitting, openSeats)),
          this.asking('Open boxes', () => opening(view), openSeats.length === 0 && listed > 0 ? 'primary' : ''),
        ],
      },
    ];
  }
}
