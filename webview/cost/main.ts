import '../shared/base.css';
import '../shared/data-table.css';
import '../shared/report.css';
import './charts.css';
import { Dashboard } from './dashboard';

document.body.append(new Dashboard());
