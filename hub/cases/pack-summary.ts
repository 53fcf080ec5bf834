import { html, raw } from 'hono/html';
import { happened, referralWords } from '../../protocol/case-words.ts';
import type { CaseFile } from '../../protocol/staff.ts';
import type { CaseFace } from '../../protocol/staff-checkin.ts';

const faceTitles: Record<CaseFace['role'], string> = {
  'on-file': 'Photo on file',
  portrait: 'Photo on the card',
  reception: 'At reception',
  'check-in': 'At check-in',
  recheck: 'During the exam',
};

const style = `
  body { max-width: 46rem; margin: 2rem auto; padding: 0 1rem; font: 15px/1.5 system-ui, sans-serif; color: #111; }
  table { width: 100%; border-collapse: collapse; }
  th, td { padding: 4px 12px 4px 0; border-bottom: 1px solid #ccc; text-align: left; vertical-align: top; }
  td:last-child { overflow-wrap: anywhere; }
  tr, figure { break-inside: avoid; }
  figure { display: inline-block; margin: 0 16px 16px 0; vertical-align: top; }
  img { height: 150px; }`;

/** In the hub's time zone, which is named. */
const when = (ms: number): string => new Date(ms).toLocaleString('en-GB', { dateStyle: 'long', timeStyle: 'long' });

export const faceFile = ({ role }: CaseFace): string => `faces/${role}.jpg`;

/** A page for an appeal panel to read or print. It has no script, and shows only files of its own pack. */
export function packSummary(file: CaseFile, faces: CaseFace[], clips: { hidden: boolean; plain: boolean }): string {
  const { person, reported, standing } = file;
  const facts = [
    ['Candidate', [person.name, person.studentId].filter(Boolean).join(', ')],
    ['Sitting', file.title],
    ['Seat', file.seat],
    ['Known to proctors as', file.pseudonym],
    ['What was flagged', reported.reason],
    ['From', when(reported.start * 1000)],
    ['Until', reported.end === null ? 'Its end was not seen' : when(reported.end * 1000)],
    ["Proctor's verdict", standing.verdict?.replace('-', ' ') ?? 'none'],
    ['Why it came to staff', standing.referral ? referralWords[standing.referral] : 'It did not'],
    ["Officer's decision", standing.decision ?? 'none yet'],
    ['With the candidate hidden', clips.hidden ? 'hidden.mp4' : 'No clip in this pack'],
    ["The camera's own picture", clips.plain ? 'plain.mp4' : 'No clip in this pack'],
  ];
  const steps = file.timeline.map(
    (step) =>
      html`<tr><td>${when(step.atMs)}</td><td>${step.actor}</td><td>${happened(step)}</td><td>${step.note}</td></tr>`,
  );
  const figures = faces.map(
    (face) => html`<figure><img src="${faceFile(face)}" alt="" />
      <figcaption>${faceTitles[face.role]}${face.score === null ? '' : `, score ${face.score.toFixed(2)}`}</figcaption></figure>`,
  );
  return String(html`<!doctype html>
<html lang="en">
<meta charset="utf-8" />
<title>Case summary</title>
<style>${raw(style)}</style>
<h1>Case summary</h1>
<p>Software or a person raised this flag. A flag is a reason to look; only an officer decides what it means.</p>
<table>${facts.map(([term, value]) => html`<tr><th scope="row">${term}</th><td>${value}</td></tr>`)}</table>
${faces.length > 0 ? html`<h2>Faces</h2><p>A higher score means more alike. It is an estimate, not proof.</p>${figures}` : ''}
<h2>What happened</h2>
<table><tr><th>When</th><th>Who</th><th>What</th><th>Note</th></tr>${steps}</table>
<p>Case ${file.id}. The full record is in case.json and audit.json, and the pack's signature covers this page too.</p>
</html>
`);
}
