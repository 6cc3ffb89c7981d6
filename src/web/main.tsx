import './styles/base.css';
import './styles/shell.css';
import './styles/board.css';
import './styles/pages.css';
import { render } from 'preact';
import { App } from './app.js';
import { followChanges } from './live.js';

render(<App />, document.getElementById('app') as HTMLElement);
void followChanges();
