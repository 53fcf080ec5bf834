import { randomUUID } from 'node:crypto';
import { expect, it, onTestFinished } from 'vitest';
import { serveKiosk } from '../../agent/kiosk/server.ts';
import type { ExamView, PageView } from '../../protocol/kiosk.ts';
import { expectAccessible } from '../support/axe.ts';
import { launchChromium } from '../support/browser.ts';
import { openKiosk } from '../support/running-kiosk.ts';
import { SCREEN, screenshot } from '../support/screenshot.ts';
import { picturesOf } from '../support/scripted-camera.ts';
import { avatarFrame } from '../support/test-centre.ts';
import { until } from '../support/waiting.ts';

const title = 'Statistics 101';
const plainPicture = (await picturesOf(2)).plainJpeg.toString('base64');
const said = (what: { text: string } | { minutes: number }, to: 'room' | 'candidate') => ({
  id: randomUUID(),
  at: 1_800_000_000,
  ...what,
  to,
});
const exam: ExamView = {
  ...{
    attempt: randomUUID(),
    title,
    identity: 'rechecked',
    monitoring: 'on',
    hasBegun: true,
    hubAway: false,
    handRaised: false,
  },
  ...{ cover: null, canResume: false, canCalibrate: false, secondsToStart: 0, secondsLeft: 5025 },
  ...{ url: 'http://localhost/', canOpen: true, entered: false, openedAt: null, siteDown: false },
  ...{ quizPassword: 'median-42', materials: ['calculator', 'drink'], paperAllowed: true, unread: 0 },
  messages: [said({ text: 'Question <b>3</b> should read “median”.' }, 'room'), said({ minutes: 10 }, 'candidate')],
};
const avatarPicture = avatarFrame().jpeg.toString('base64');
const ready = { step: 'ready', grade: 'good', identity: 'rechecked', clipsShowEyes: false, avatarPicture, exam };
const seating = { step: 'seating', advice: 'well-seated', canStart: true, setback: null, plainPicture };
const waiting = { ...exam, monitoring: 'waiting', hasBegun: false, quizPassword: null };
const faults = { monitoring: 'off', hubAway: true, siteDown: true, entered: true, secondsLeft: 0, handRaised: true };

/** `panel` counts the bar's buttons that open one. */
const screens: Record<string, object & { panel?: number }> = {
  vacant: { step: 'vacant' },
  notice: { step: 'notice', title, atReception: false, captureDays: 30, clipsShowEyes: true },
  code: { step: 'code', entry: 'refused', hubAway: false },
  card: { step: 'card', advice: 'no-card', entry: 'refused', hubAway: false, plainPicture },
  face: { step: 'face', advice: 'well-seated', canStart: true, again: false, plainPicture },
  challenge: { step: 'challenge', method: 'turn-and-look', cue: 'look-left', done: 2, count: 5 },
  invigilator: { step: 'invigilator', inPerson: false, hubAway: true, admission: { needsId: true, entry: 'refused' } },
  'seat-code': { step: 'seat-code', code: '7KQ-2MD', minutes: 15 },
  seating: { ...seating, exam: { ...waiting, canOpen: false, secondsToStart: 310 } },
  starting: {
    ...seating,
    advice: 'starting',
    canStart: false,
    plainPicture: null,
    exam: { ...waiting, canOpen: false, monitoring: 'starting' },
  },
  'no-camera': { ...seating, advice: 'no-camera', canStart: false, plainPicture: null, exam: { ...exam, ...faults } },
  result: { step: 'result', grade: 'good', errorCm: 2.14, exam },
  ready: { ...ready, clipsShowEyes: true, exam: { ...waiting, unread: 1 } },
  faults: { ...ready, grade: 'head-pose', avatarPicture: null, exam: { ...exam, ...faults } },
  messages: { ...ready, panel: 0 },
  more: { ...ready, panel: 1 },
  finish: { ...ready, panel: 2 },
  stranded: { ...ready, exam: { ...exam, cover: 'room', hubAway: true, canResume: true, quizPassword: null } },
  recheck: { ...ready, exam: { ...exam, cover: 'recheck', quizPassword: null } },
  finished: { step: 'farewell', why: 'finished' },
  moved: { step: 'farewell', why: 'moved', seat: 'B12' },
  ended: { step: 'farewell', why: 'ended' },
};

const states: Record<string, string> = { starting: 'Starting', ready: 'Getting ready', 'no-camera': 'Not monitored' };

it('fits each screen on a small display in both languages, and passes axe', { timeout: 300_000 }, async () => {
  let view = { step: 'vacant', language: 'en', exam: null } as PageView;
  let show = () => {};
  const subscribe = (onChange: () => void) => {
    show = onChange;
    return () => {};
  };
  const server = await serveKiosk({ view: () => view, bar: () => view, act: () => true, subscribe }, 0);
  const browser = await launchChromium();
  onTestFinished(async () => void (await Promise.all([browser.close(), server.close()])));
  const { page, complaints } = await openKiosk(browser, server.link);
  const tooLarge = [];
  for (const [name, screen] of Object.entries(screens)) {
    const headings = [];
    for (const language of ['fr', 'en']) {
      view = { exam: null, vacated: false, hasExtension: false, ...screen, language } as PageView;
      await until(async () => {
        show();
        return (await page.locator('html').getAttribute('lang')) === language;
      });
      if (screen.panel !== undefined) await page.locator('[aria-haspopup]').nth(screen.panel).press('Enter');
      headings.push(await page.locator('h1').innerText());
      const [width, height] = await page.locator('html').evaluate((root) => [root.scrollWidth, root.scrollHeight]);
      if (width > SCREEN.width || height > SCREEN.height) tooLarge.push(`${name}, ${language}: ${width}×${height}`);
      if (language === 'en') await expectAccessible(page);
      if (language === 'en' && name in states)
        expect(await page.locator('exam-bar .badge').innerText()).toMatch(states[name]);
      await screenshot(page, `${name}-${language}`);
      if (screen.panel !== undefined) await page.keyboard.press('Escape');
    }
    expect(headings[0]).not.toBe(headings[1]);
  }
  expect([tooLarge, complaints]).toEqual([[], []]);
});
