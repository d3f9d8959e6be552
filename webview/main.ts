import './styles/theme.css';
import './styles/layout.css';
import './styles/charts.css';
import './styles/report.css';
import { REPORT_DATA_ID, type ReportData } from '../src/protocol/dashboard';
import { dashboard } from './dashboard';
import { report } from './report';
import { refresh } from './ui/live';

const embedded = document.getElementById(REPORT_DATA_ID)?.textContent;
document.body.append(embedded ? report(JSON.parse(embedded) as ReportData) : dashboard());
refresh();
// Charts are drawn at the width that they have. Waiting a frame lets their new height settle outside the observer.
new ResizeObserver(() => requestAnimationFrame(refresh)).observe(document.body);
