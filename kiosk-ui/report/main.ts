import '../components/theme.css';
import './report.css';
import type { Report } from '../../protocol/report.ts';
import { AnalysisReport } from './analysis-report.ts';

const report: Report = JSON.parse(document.getElementById('report')?.textContent ?? '');
document.title = `${report.input} · Invigil report`;
document.body.append(Object.assign(new AnalysisReport(), { report }));
