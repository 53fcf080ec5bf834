import { expect, it, onTestFinished } from 'vitest';
import { sealClip } from '../../protocol/sealing.ts';
import { launchChromium } from '../support/browser.ts';
import { openConsole } from '../support/staff-browser.ts';
import { passphrase } from '../support/staff-client.ts';
import { clipOf, eventually, openCentre, openLink, sampleFlag, sampleMp4 } from '../support/test-centre.ts';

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

  seat.link.sendFlag(sampleFlag({ kind: 'phone' }));
  await go('Cases');
  await go('With proctors');
  await go('<b>Test</b> Candidate');
  await press('Refer to staff');
  await fill({ reason: 'An invigilator saw it too' }, 'Refer to staff');
  await see('Referred by an officer');

  await go('Candidates');
  await see('00417', 'candidates');
  await page.goto(`${hub.urls.staff}/#case/none`);
  await see('There is no such case', 'case-missing');

  await press('Sign out');
  const first = await hub.records.accounts.add('Test', { name: 'admin', role: 'admin' });
  await hub.records.accounts.changePassphrase('admin', first, passphrase);
  await fill({ name: 'admin', passphrase }, 'Sign in');
  await go('Audit log');
  await see('To check the confirmed glance', 'audit');
  await go('Retention');
  await press('Change');
  await fill({ upheldDays: '90' }, 'Save');
  await see('90 days', 'retention');
  await go('Boxes');
  await see('Connected', 'boxes');
  await press('Enrol a box');
  await fill({ seat: 'A2' }, 'Make a token');
  await see('invigil enrol', 'box-token');
}, 300_000);
