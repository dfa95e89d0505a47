// Starts the race's worker, and draws its results as bars.
/** @import { Heat } from './race-worker.js' */
import { byId, element } from './dom.js';
import { duration } from './timing.js';

const button = byId('race', HTMLButtonElement);
const results = byId('results', HTMLElement);
const status = byId('race-status', HTMLElement);

/** @param {Heat} heat */
function chart({ title, lanes }) {
  const times = lanes.flatMap((lane) => ('ms' in lane ? [lane.ms] : []));
  const rows = lanes.map((lane) => {
    const row = element('div', element('span', lane.name));
    row.classList.add('lane');
    if ('ms' in lane) {
      const speedup = (times[0] / lane.ms).toFixed(1);
      row.append(element('span', `${duration(lane.ms)} · ${speedup}×`));
      row.style.setProperty('--share', `${(100 * Math.min(...times)) / lane.ms}%`);
    } else {
      row.append(element('span', lane.failure));
      row.classList.add('failed');
      row.title = lane.detail ?? '';
    }
    return row;
  });
  return element('div', element('h3', title), ...rows);
}

export function race() {
  // A button that is really disabled would lose the keyboard's focus.
  if (button.getAttribute('aria-disabled') === 'true') return;
  button.setAttribute('aria-disabled', 'true');
  results.replaceChildren();
  status.textContent = 'Racing…';

  const worker = new Worker(new URL('./race-worker.js', import.meta.url), { type: 'module' });
  const finish = (/** @type {string} */ text) => {
    worker.terminate();
    button.removeAttribute('aria-disabled');
    status.textContent = text;
  };
  worker.onmessage = (/** @type {MessageEvent<Heat | null>} */ { data: heat }) => {
    if (heat) results.append(chart(heat));
    else
      finish('Longer is faster. Each module was timed only after its result matched the loop’s.');
  };
  worker.onerror = (event) => finish(`The race stopped: ${event.message ?? 'no worker started'}.`);
}
