import { expect, it, onTestFinished } from 'vitest';
import { sealClip } from '../../protocol/sealing.ts';
import { launchChromium } from '../support/browser.ts';
import { openConsole } from '../support/staff-browser.ts';
import { passphrase } from '../support/staff-client.ts';
import { clipOf, openCentre, openLink, sampleFlag, sampleMp4 } from '../support/test-centre.ts';
import { eventually } from '../support/waiting.ts';

it('takes an officer from a one-time passphrase to a decided case', async () => {
  const { hub, invitation } = await openCentre({
    disk: { warnBelowBytes: Number.MAX_SAFE_INTEGER, shedBelowBytes: 0 },
  });
  const oneTime = await hub.records.accounts.add('Test', { name: 'officer', role: 'officer' });
  const seat = openLink(await hub.enrolSeat('A1'));
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const { page, press, go, fill, see } = await openConsole(browser, hub);

  await fill({ name: 'officer', passphrase: 'wrong' }, 'Sign in');
  await see('do not match', 'sign-in');
  await fill({ passphrase: oneTime }, 'Sign in');
  await fill({ current: oneTime, next: passphrase, again: passphrase }, 'Save');
  await see('GiB left');
  await go('Accounts');
  await press('Give the clip key');
  await fill({ recoveryKey: hub.records.newRecoveryKey ?? '' }, 'Give');
  await see('Holds the clip key', 'accounts');
  await go('Cases');
  await see('There is no case here', 'cases-empty');

  await go('Sittings');
  await press('New sitting');
  await page.locator('[name=hiding]').selectOption('blur');
  await see('do not keep candidates anonymous', 'new-sitting');
  await page.locator('[name=hiding]').selectOption('avatar');
  await fill({ title: 'Contract Law' }, 'Create');
  await go('Room');
  await page.getByRole('button', { name: /^A1/ }).click();
  await press('Admit by hand');
  await fill({ studentId: '00417', name: '<b>Test</b> Candidate' }, 'Admit');
  seat.keepSending();
  await see('Sitting 1', 'room-small');

  const [flag, mp4] = [sampleFlag(), sampleMp4()];
  seat.link.sendFlag(flag);
  await seat.link.sendClip(clipOf(flag, mp4));
  seat.link.sendSealedClip(await sealClip(seat.link.assignment?.clipKey ?? '', clipOf(flag, mp4)));
  await seat.delivered();
  const { id = '', sitting = '' } = hub.records.flags.fromSeat('A1', flag.id) ?? {};
  hub.records.cases.giveVerdict(
    { invitation: invitation.id, sitting },
    { verdict: 'confirmed', flags: [{ id, seen: null }] },
  );
  await go('Cases');
  await see('Confirmed by a proctor', 'cases');
  await go('<b>Test</b> Candidate');
  await see('Sealed', 'case');
  await press('Open plain clip');
  await fill({ reason: 'To check the confirmed glance', passphrase }, 'Open');
  const duration = () =>
    page.locator('video[aria-label="Plain clip"]').evaluate((video: HTMLVideoElement) => video.duration);
  await eventually(async () => expect(await duration()).toBeCloseTo(2));
  await page.locator('video[aria-label="Hidden clip"]').evaluate((video: HTMLVideoElement) => {
    video.currentTime = 1.5;
  });
  const plainTime = () =>
    page.locator('video[aria-label="Plain clip"]').evaluate((video: HTMLVideoElement) => video.currentTime);
  await eventually(async () => expect(await plainTime()).toBeCloseTo(1.5));
  await see('play in step', 'case-open');
  await press('Decide');
  await page.locator('[name=decision]').selectOption('cleared');
  await fill({ reason: 'They looked at the wall clock' }, 'Record decision');
  await see('evidence is deleted on');

  const phone = sampleFlag({ kind: 'phone', reason: 'A phone was in view' });
  seat.link.sendFlag(phone);
  await go('Cases');
  await go('With proctors');
  await go('<b>Test</b> Candidate');
  await press('Refer to staff');
  await fill({ reason: 'An invigilator saw it too' }, 'Refer to staff');
  await see('Referred by an officer');

  const [{ attempt }] = hub.records.flags.inSitting(sitting);
  const repeat = sampleFlag({ kind: 'phone', group: phone.group, reason: 'A phone was in view again' });
  seat.link.sendFlag(repeat);
  await seat.delivered();
  hub.records.cases.act('Test', hub.records.flags.fromSeat('A1', repeat.id)?.id ?? '', { type: 'referred' }, 'As well');
  await page.getByText('Referred by an officer').nth(1).waitFor();
  await press('Decide');
  await page.locator('[name=decision]').selectOption('upheld');
  await page.getByLabel('Decide 1 repeat of this flag').check();
  await see('Record decision', 'case-deciding');
  await fill({ reason: 'The phone is plain to see' }, 'Record decision');
  await see('The decision is recorded');
  await go('Cases');
  await go('Decided · 3');
  await page.getByRole('searchbox').pressSequentially('nobody');
  await see('change the search');
  await page.getByRole('searchbox').fill('candidate 00417');
  await see('A phone was in view again', 'cases-found');
  await page.goto(`${hub.urls.staff}/#reports/${sitting}/flag-rates`);
  await see('Cases upheld', 'rates');
  await page.emulateMedia({ media: 'print' });
  await see('Cases upheld', 'rates-printed');
  await page.emulateMedia({ media: 'screen' });

  await go('Candidates');
  await see('00417', 'candidates');
  await page.goto(`${hub.urls.staff}/#case/none`);
  await see('There is no such case', 'case-missing');

  await press('Sign out');
  const first = await hub.records.accounts.add('Test', { name: 'admin', role: 'admin' });
  await hub.records.accounts.changePassphrase('admin', first, passphrase);
  await fill({ name: 'admin', passphrase }, 'Sign in');
  await go('Accounts');
  await see('Reset passphrase', 'accounts-admin');
  await go('Audit log');
  await see('To check the confirmed glance', 'audit');
  const rows = page.getByRole('row');
  await page.getByLabel('What').selectOption('Case decided');
  await eventually(async () => expect(await rows.count()).toBe(1 + 3));
  await page.getByRole('link', { name: `Case ${id.slice(0, 8)}` }).press('Enter');
  await see(`About Case ${id.slice(0, 8)}`, 'audit-case');
  expect(await rows.allInnerTexts()).toEqual([
    expect.anything(),
    ...['Case decided', 'Clip opened', 'Verdict given'].map((event) => expect.stringContaining(event)),
  ]);
  await page.getByLabel('To', { exact: true }).fill('2001-01-01');
  await see('No entry fits', 'audit-empty');
  await go('Clear filters');
  await press('Verify');
  await fill({}, 'Verify');
  await see('The log is intact');
  await press('Done');
  hub.records.database.prepare("UPDATE audit SET actor = 'someone' WHERE subject = ?").run(attempt);
  await press('Verify');
  await fill({}, 'Verify');
  await see('has been edited', 'audit-broken');
  await press('Done');
  await go('Retention');
  await press('Change');
  await see('Days to keep', 'retention-changing');
  await fill({ upheldDays: '90' }, 'Save');
  await page.getByText('Tick the box if you mean that').waitFor();
  await page.getByLabel('I mean to shorten').press('Space');
  await press('Save');
  await see('90 days', 'retention');
  await go('Boxes');
  await see('Connected · 1', 'boxes');
  const list = hub.records.database.prepare('INSERT INTO certificates VALUES (NULL, ?, ?, ?, ?)');
  hub.records.atomically(() => {
    for (let at = 1; at < 1000; at++) list.run(`print ${at}`, `B${at}`, Date.now() + 1e9, Number(at % 100 === 0));
  });
  await see('1 to 50 of 1,000');
  await page.getByRole('button', { name: 'Next' }).press('Enter');
  await see('51 to 100 of 1,000');
  await page.keyboard.press('Enter');
  await see('101 to 150 of 1,000', 'boxes-many');
  await go('Revoked · 9');
  await page.getByRole('searchbox').fill('b30');
  await eventually(async () =>
    expect(await rows.allInnerTexts()).toEqual([expect.anything(), expect.stringContaining('B300')]),
  );
  await press('Enrol a box');
  await fill({ seat: 'A 2' }, 'Make a token');
  await see('cannot name a seat', 'box-refused');
  await fill({ seat: 'A2' }, 'Make a token');
  await see('invigil enrol', 'box-token');
}, 300_000);
