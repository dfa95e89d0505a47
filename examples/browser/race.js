// Starts the race's worker, and draws its results as bars.
/** @import { Heat } from './race-worker.js' */
import { byId, element } from './dom.js';
import { DOWNLOAD_SECONDS } from './modules.js';
import { duration } from './timing.js';

/** The longest wait for a heat. The worker's own script may never arrive. */
const PATIENCE_SECONDS = DOWNLOAD_SECONDS + 50;

const button = byId('race', HTMLButtonElement);
const results = byId('results', HTMLElement);
const failures = byId('race-failures', HTMLElement);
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
    }
    return row;
  });
  return element('div', element('h3', title), ...rows);
}

/** @param {Heat} heat */
const explanations = ({ lanes }) =>
  lanes.flatMap((lane) => ('detail' in lane ? [`${lane.name}: ${lane.detail}`] : []));

export function race() {
  // A button that is really disabled would lose the keyboard's focus.
  if (button.getAttribute('aria-disabled') === 'true') return;
  button.setAttribute('aria-disabled', 'true');
  results.replaceChildren();
  failures.replaceChildren();
  status.textContent = 'Racing…';

  const worker = new Worker(new URL('./race-worker.js', import.meta.url), { type: 'module' });
  const finish = (/** @type {string} */ text) => {
    clearTimeout(watchdog);
    worker.terminate();
    button.removeAttribute('aria-disabled');
    status.textContent = text;
  };
  const watch = () =>
    setTimeout(
      finish,
      1000 * PATIENCE_SECONDS,
      `The race stopped: its worker gave no answer for ${PATIENCE_SECONDS} seconds.`,
    );
  let watchdog = watch();
  /** @type {Set<string>} */
  const explained = new Set();

  worker.onmessage = (/** @type {MessageEvent<Heat | null>} */ { data: heat }) => {
    if (!heat) {
      finish(
        'Longer is faster. Each lane was timed only after its result matched the first one’s.',
      );
      return;
    }
    results.append(chart(heat));
    for (const text of explanations(heat)) explained.add(text);
    failures.replaceChildren(...Array.from(explained, (text) => element('li', text)));
    clearTimeout(watchdog);
    watchdog = watch();
  };
  worker.onerror = (event) => finish(`The race stopped: ${event.message ?? 'no worker started'}.`);
}
