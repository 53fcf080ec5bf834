import { expect, it, vi } from 'vitest';
import { caseFile } from '../../../hub/cases/evidence.ts';
import { dayMs } from '../../../hub/cases/machine.ts';
import { packSummary } from '../../../hub/cases/pack-summary.ts';
import { maxMessageLength } from '../../../protocol/exam.ts';
import type { Flag } from '../../../protocol/flag.ts';
import type { GazeTrace } from '../../../protocol/gaze-trace.ts';
import { openDesk } from '../../support/proctor-desk.ts';
import { clipOf, openCentre, sampleFlag, sampleMp4, travel } from '../../support/test-centre.ts';
import { eventually } from '../../support/waiting.ts';
import { openSide, picture } from './sides.ts';

const gaze: GazeTrace = [[0.1, 4, 4]];

async function flagged() {
  const centre = await openCentre();
  const seat = await centre.seat();
  const sent = sampleFlag();
  seat.link.sendFlag(sent);
  await seat.link.sendClip({ ...clipOf(sent, sampleMp4()), gaze });
  await seat.delivered();
  const desk = await openDesk(centre.invitation);
  const { id } = await eventually(() => desk.flags()[0] ?? Promise.reject(new Error('No flag yet')));
  const give = (verdict: string | null, seen: string | null) =>
    desk.ask({ action: 'verdict', verdict, flags: [{ id, seen }] });
  return { ...centre.hub.records, centre, seat, sent, desk, id, give };
}

it('takes a verdict back, on the record, until an officer has acted on the case', async () => {
  const { flags, cases, desk, id, give } = await flagged();
  expect(await give('confirmed', null)).toBeNull();
  expect(await give(null, 'dismissed')).toBe('already-reviewed');
  expect(await give(null, 'confirmed')).toBeNull();
  expect(flags.get(id)?.standing).toMatchObject({ state: 'review', verdict: null, referral: null });
  const verdicts = cases.timeline(id).filter(({ event }) => event === 'verdict');
  expect(verdicts.map(({ detail }) => detail)).toEqual(['confirmed', 'undone']);
  await eventually(() => expect(desk.flags()[0]).toMatchObject({ verdict: null, revision: flags.get(id)?.revision }));

  expect(await give('confirmed', null)).toBeNull();
  cases.act('officer', id, { type: 'decided', decision: 'upheld' }, 'It is plain');
  expect(await give(null, 'confirmed')).toBe('already-reviewed');
});

it("keeps a gaze trace for as long as its clip, and sends it ahead of the clip's parts", async () => {
  const { flags, cases, seat, sent, desk, id, give } = await flagged();
  await seat.link.sendClip({ ...clipOf(sent, sampleMp4()), end: sent.start, gaze: [[0, 1, 1]] });
  await seat.delivered();
  expect(await desk.ask({ action: 'clip', flag: id })).toBeNull();
  await eventually(() => expect(desk.clip(id)).toBeDefined());
  const at = desk.messages.findLastIndex(({ topic }) => topic.includes(`/clips/${id}/1/`));
  const before = desk.messages.slice(0, at).findLast(({ topic }) => topic.endsWith(`/gaze/${id}`));
  expect(JSON.parse(String(before?.payload))).toEqual(gaze);

  await give('dismissed', null);
  travel(15 * dayMs);
  cases.sweep();
  expect(flags.gazeOf(id)).toBeUndefined();
});

it('sheds a trace with its hidden clip, and not with the plain one', async () => {
  const { flags, cases, seat, id } = await flagged();
  cases.loseClip({ id, candidate: seat.attempt.candidate }, 'shed', 'plain');
  expect(flags.gazeOf(id)).toEqual(gaze);
  cases.loseClip({ id, candidate: seat.attempt.candidate }, 'shed', 'hidden');
  expect(flags.gazeOf(id)).toBeUndefined();
});

it("passes a message to the room's log, and answers alike for a pseudonym that nobody has", async () => {
  const { log, seat, desk } = await flagged();
  const text = '=1+1 <b>"look"</b>\nunder the desk';
  for (const pseudonym of [seat.attempt.pseudonym, 'no-such-name']) {
    expect(await desk.ask({ action: 'message', pseudonym, text })).toBeNull();
  }
  const told = log.ofCandidate(seat.attempt.candidate).filter(({ kind }) => kind === 'proctor-message');
  expect(told).toMatchObject([{ seat: 'A1', text }]);
});

it('takes from a former seat what happened before the move, and nothing later or from a stranger', async () => {
  const { flags, centre, seat, sent, id } = await flagged();
  const stranger = await centre.seat('C3');
  await centre.hub.enrolSeat('B2');
  const { assignment } = seat.link;
  centre.hub.moveSeat('A1', 'B2');
  await eventually(() => expect(seat.link.assignment).toBeNull());
  const now = Date.now() / 1000;
  const send = async ({ link, receipts, delivered }: typeof seat, flag: Flag) => {
    // As if the seat had not heard of the move.
    vi.spyOn(link, 'assignment', 'get').mockReturnValue(assignment);
    link.sendFlag(flag);
    await delivered();
    return receipts.at(-1)?.refused;
  };
  expect(await send(seat, { ...sent, end: sent.start + 3 })).toBeNull();
  expect(flags.get(id)?.reported.end).not.toBeNull();
  expect(await send(seat, sampleFlag({ start: now - 60 }))).toBeNull();
  expect(await send(seat, sampleFlag({ start: now + 600 }))).toBe('unknown-attempt');
  expect(await send(stranger, sampleFlag({ start: now - 60 }))).toBe('unknown-attempt');
  expect(flags.count(seat.attempt.id)).toBe(2);
});

it("keeps with staff what staff flagged or referred, whatever a proctor says, but not a proctor's own flag", async () => {
  const { flags, cases, centre, seat, desk, id } = await flagged();
  cases.act('officer', id, { type: 'referred' }, 'I saw it myself');
  const byStaff = centre.hub.flagByHand('A1', 'invigilator', 'Notes under the keyboard');
  await desk.ask({ action: 'flag', pseudonym: seat.attempt.pseudonym });
  await eventually(() => expect(desk.flags()).toHaveLength(3));
  const all = desk.flags().map(({ id }) => ({ id, seen: null }));
  expect(await desk.ask({ action: 'verdict', verdict: 'dismissed', flags: all })).toBeNull();
  const expected = { [id]: 'by-officer', [byStaff]: 'by-staff' };
  for (const flag of flags.inSitting(centre.sitting.id)) {
    const referral = expected[flag.id] ?? null;
    expect(flag.standing).toMatchObject({ verdict: 'dismissed', referral, state: referral ? 'referred' : 'dismissed' });
  }
});

it("sums a case up for a panel in words and dates, with people's text as text", async () => {
  const { cases, centre, id, give } = await flagged();
  await give('confirmed', null);
  cases.act('officer', id, { type: 'opened', inPack: false }, '<script>x</script>');
  const faces = [{ role: 'recheck' as const, jpeg: '', score: 0.1234 }];
  const page = packSummary(caseFile(centre.hub.records, id), faces, { hidden: true, plain: false });
  const parts = ['Confirmed by a proctor', 'Plain clip opened', 'January 2027', '&lt;script&gt;', 'score 0.12'];
  for (const part of [...parts, 'src="faces/recheck.jpg"']) expect(page).toContain(part);
  expect(page).not.toMatch(/<script|false|null|undefined|\[object/);
});

it('stores a message once, and refuses one that is empty, long, disguised or one too many', async () => {
  const centre = await openSide();
  const desk = await centre.proctor();
  const message = (text: string) => ({ action: 'message', pseudonym: 'granite-channel', text });
  for (const text of [' ', 'x'.repeat(maxMessageLength + 1), 'a\u001b[2Jb', 'a\u202eb']) {
    expect(await desk.ask(message(text))).toBe('malformed');
  }
  const answers = await Promise.all([...'abcdefgh'].map((text) => desk.ask(message(text), text)));
  expect(answers).toEqual([...Array(5).fill(null), ...Array(3).fill('too-often')]);
  expect(await desk.ask(message('a'), 'a')).toBeNull();
  await centre.restart();
  expect(await (await desk.again()).ask(message('b'), 'b')).toBeNull();
  expect(centre.messages.map(({ text }) => text)).toEqual([...'abcde']);
});

it('sends no picture of a paused seat', async () => {
  const centre = await openSide();
  centre.seat('amber-anchor', 'granite-channel');
  centre.show('amber-anchor', { state: 'paused' });
  const desk = await centre.proctor();
  let shift = 0;
  await eventually(() => {
    for (const name of ['amber-anchor', 'granite-channel'])
      centre.side.frame(centre.sitting.id, name, picture(shift++));
    expect(desk.under('frames/granite-channel').length).toBeGreaterThan(1);
  });
  expect(desk.under('frames/amber-anchor')).toEqual([]);
});
