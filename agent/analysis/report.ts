import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Report } from '../../protocol/report.ts';
import { UserError } from '../../protocol/user-error.ts';
import { ROOT } from '../../provisioning/setup/paths.ts';
import type { HeadPose } from '../../vision/observation.ts';
import type { Limits } from '../../vision/pipeline.ts';

/** The page may load the hidden pictures beside it and nothing else. */
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; font-src data:; " +
  "img-src 'self' file: data:; media-src 'self' file:";

/** Loads the built page, and gives the function that wraps it around one analysis as a single file. */
export async function loadReportPage(): Promise<(report: Report) => string> {
  const read = (name: string): Promise<string> => readFile(join(ROOT, 'build/report', name), 'utf8');
  const [script, style] = await Promise.all([read('report.js'), read('report.css')]).catch(() => {
    throw new UserError('The report page is not built. Run "npm run build".');
  });
  // With every < escaped, no file name can close the script element.
  return (report) => `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Invigil report</title>
<style>${style}</style>
</head>
<body>
<noscript>This report needs JavaScript. The same results are in flags.json and frames.jsonl.</noscript>
<script id="report" type="application/json">${JSON.stringify(report).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</body>
</html>
`;
}

/** The pipeline's limits on the scale of each signal. Those of the head are measured from its neutral pose. */
export function signalLimits({ boundary, dhashBits, head }: Limits, neutral: HeadPose): Report['limits'] {
  return {
    yaw: [neutral.yaw - head.turnedDegrees, neutral.yaw + head.turnedDegrees],
    pitch: [neutral.pitch - head.deskDegrees, neutral.pitch + head.raisedDegrees],
    gazeX: [boundary.left, boundary.right],
    gazeY: [boundary.top, boundary.bottom],
    dhashDistance: [dhashBits],
  };
}
