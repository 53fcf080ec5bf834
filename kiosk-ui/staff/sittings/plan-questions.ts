import { html, nothing, type TemplateResult } from 'lit';
import { hostSchema, materials } from '../../../protocol/exam.ts';
import type { HidingMode } from '../../../protocol/rules.ts';
import type { Invitation, Sitting } from '../../../protocol/staff.ts';
import type { SittingList } from '../../../protocol/staff-day.ts';
import { area, choice, type Fields, field, tick, ticked, ticks } from '../fields.ts';
import { call } from '../hub-client.ts';
import { notice, secret, sentence } from '../parts.ts';
import { confirmation, type Question } from '../question.ts';

const hidingChoices = [
  ['avatar', 'Avatar: no camera pixel (recommended)'],
  ['mask', 'White mask, real eyes'],
  ['blur', 'Blur, real eyes'],
] as const;

/** As a `datetime-local` field wants it. */
function localTime(seconds: number): string {
  const moment = new Date(seconds * 1000);
  return new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** People paste whole addresses, and wildcards from a firewall's list. */
const hostsIn = (typed: string): string[] =>
  typed.split(/[\s,;]+/).flatMap((word) => word.replace(/^https?:\/\/|\*\./gi, '').replace(/[/:].*/, '') || []);

function optionsFrom(fields: Fields, form: FormData): object {
  const { title, room, hiding, starts, minutes, url, hosts, quizPassword } = fields;
  if (minutes && !starts) throw new Error('A length needs a start. Set when the sitting starts.');
  if (hosts.trim() && !url) throw new Error("Other hosts need the exam's own address. Give it first.");
  const unfit = hostsIn(hosts).find((host) => !hostSchema.safeParse(host).success);
  if (unfit) throw new Error(`"${unfit}" will not do. Give a host name, such as login.example.edu.`);
  const startsAt = starts ? new Date(starts).getTime() / 1000 : null;
  return {
    ...{ title, room, hiding, startsAt },
    endsAt: startsAt && minutes ? startsAt + 60 * Number(minutes) : null,
    site: url ? { url, hosts: hostsIn(hosts) } : null,
    quizPassword: quizPassword || ('dropPassword' in fields ? '' : undefined),
    materials: ticked(form, 'materials'),
    paperAllowed: 'paperAllowed' in fields,
    clipsOnly: 'clipsOnly' in fields,
  };
}

function examFields(was?: Sitting): TemplateResult {
  const { startsAt, endsAt, site } = was ?? {};
  const optional = true;
  const length = startsAt && endsAt ? Math.round((endsAt - startsAt) / 60) : '';
  return html`${field('Title, which proctors see', 'title', { value: was?.title, max: 120 })}
    <div class="fields">${field('Starts', 'starts', { type: 'datetime-local', optional, value: startsAt ? localTime(startsAt) : '' })}
      ${field('Length in minutes', 'minutes', { type: 'number', optional, min: 1, max: 1440, value: length })}</div>
    ${field('Room', 'room', { optional, value: was?.room, max: 80 })}
    ${field("Exam's address", 'url', { type: 'url', optional, value: site?.url, hint: 'Such as https://moodle.example.edu/mod/quiz/view.php?id=7' })}
    ${area('Sign-on and content hosts', 'hosts', { optional, value: site?.hosts.join('\n'), hint: 'One a line. Each covers its subdomains.' })}`;
}

/** Without `was`, a new sitting. */
export function planning(hidingWarnings: SittingList['hidingWarnings'], was?: Sitting): Question {
  const passwordHint = was?.hasQuizPassword
    ? 'One is stored. Leave this empty to keep it.'
    : 'Stored encrypted. A candidate sees it after check-in, on opening the exam.';
  return {
    title: was ? 'Edit the sitting' : 'New sitting',
    confirm: was ? 'Save' : 'Create',
    broad: true,
    done: 'The sitting is saved.',
    body: ({ hiding = was?.hiding ?? 'avatar' }) => html`<div class="pair">
      <div class="stack">${examFields(was)}</div>
      <div class="stack">${field('Quiz password', 'quizPassword', { optional: true, max: 200, hint: passwordHint })}
        ${was?.hasQuizPassword ? tick('Remove the stored password', 'dropPassword') : nothing}
        ${ticks(
          'Permitted materials',
          'materials',
          materials.map((each) => [each, sentence(each)]),
          was?.materials,
        )}
        ${tick('Paper and books: looking at the desk raises no flag', 'paperAllowed', was?.paperAllowed)}
        ${choice('How flagged clips are hidden', 'hiding', hidingChoices, { value: was?.hiding })}
        ${notice(hidingWarnings[hiding as HidingMode], 'warning')}
        ${tick('Clips only: proctors get no live frames', 'clipsOnly', was?.clipsOnly)}</div></div>`,
    async submit(fields, form): Promise<void> {
      const options = optionsFrom(fields, form);
      const { id } = await (was
        ? call<Sitting>('PUT', `/sittings/${was.id}`, options)
        : call<Sitting>('POST', '/sittings', options));
      location.assign(`#plan/${id}`);
    },
  };
}

export function deleting({ id, title }: Sitting): Question {
  const remove = (): Promise<void> => call('DELETE', `/sittings/${id}`).then(() => location.assign('#sittings'));
  const words = "Its roster, seats and proctors' links go with it. The centre still knows the candidates.";
  return { ...confirmation(`Delete ${title}`, words, 'Delete', remove), grave: true };
}

export function inviting({ id, endsAt }: Sitting): Question {
  // Long enough to review what is flagged at the very end, and within the hub's limit of a week.
  const hours = Math.min(168, Math.max(12, Math.ceil(((endsAt ?? 0) - Date.now() / 1000) / 3600) + 4));
  return {
    title: 'Invite a proctor',
    confirm: 'Invite',
    body: () => html`${field("Proctor's name", 'proctor', { max: 100 })}
      ${field('Hours of access, from now', 'hours', { type: 'number', value: hours, min: 1, max: 168 })}`,
    async submit({ proctor, hours }): Promise<TemplateResult> {
      const { link } = await call<{ link: string }>('POST', '/invitations', {
        sittings: [id],
        proctor,
        hours: Number(hours),
      });
      return secret('Send this link to the proctor. It is shown only now.', link);
    },
  };
}

export const revoking = ({ id, proctor }: Invitation): Question =>
  confirmation(`Revoke ${proctor}`, 'Their link stops working at once.', 'Revoke', () =>
    call('DELETE', `/invitations/${id}`),
  );
