import '../shared/base.css';
import '../shared/data-table.css';
import '../shared/report.css';
import './investigate.css';
import { InvestigationView } from './investigation';

document.body.append(new InvestigationView());
