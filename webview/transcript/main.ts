import '../shared/base.css';
import './layout.css';
import './messages.css';
import './code.css';
import './find-bar';
import './subagent';
import { Transcript } from './transcript';

document.body.append(new Transcript());
