// Loads poolpack and connects the controls.
/** @import { Series } from './series.js' */
/** @import { Picture, Sound } from './sources.js' */
import { detectTarget, load } from 'poolpack';

import { byId, element } from './dom.js';
import { messageOf } from './format.js';
import { tryModule } from './modules.js';
import { operators } from './operators.js';
import { race } from './race.js';
import { samplePicture, sampleSound } from './samples.js';
import { sampleSeries } from './series.js';
import { cameraFrames, decodeFile } from './sources.js';
import { showPicture, showSeries, showSound } from './stage.js';

const controls = byId('controls', HTMLFormElement);
const message = byId('message', HTMLElement);
const chooser = byId('file', HTMLInputElement);
const camera = byId('camera', HTMLButtonElement);

/** Says what is wrong with the best module, since `load` steps down from it without a word. */
async function explainBestModule() {
  const module = await tryModule(detectTarget());
  if ('failure' in module) message.textContent = module.detail;
}

const pp = await load().catch(async (error) => {
  message.textContent = messageOf(error);
  byId('time', HTMLElement).textContent = 'poolpack did not load.';
  await explainBestModule();
  throw error;
});
if (pp.info.target !== detectTarget()) explainBestModule();

let picture = samplePicture();
let sound = sampleSound();
/** @type {Series | undefined} */
let series;
let opening = new AbortController();

const isFilming = () => camera.getAttribute('aria-pressed') === 'true';
const wantsPicture = () => controls.operator.value in operators;

function render() {
  const operator = controls.operator.value;
  const slider = (/** @type {string} */ name) => controls[name].valueAsNumber;
  for (const group of controls.querySelectorAll('div')) {
    if (group.dataset.for) group.hidden = !group.dataset.for.split(' ').includes(operator);
  }
  for (const { type, name, parentElement } of controls.querySelectorAll('input')) {
    if (type === 'range') parentElement?.setAttribute('data-value', `${+slider(name).toFixed(2)}`);
  }
  if (operator === 'envelope') showSound(pp, sound, slider);
  else if (operator === 'chart') showSeries(pp, (series ??= sampleSeries()), slider);
  else showPicture(pp, picture, operators[operator], slider);
}

/**
 * Shows a new input, under an operator that suits it.
 * @param {Picture | Sound} source
 */
function show(source) {
  if ('image' in source) {
    picture = source;
    if (!wantsPicture()) controls.operator.value = 'maxPool';
  } else {
    sound = source;
    controls.operator.value = 'envelope';
  }
  render();
}

/** Stops the camera, and keeps a file that is still being decoded from showing up later. */
function closeSource() {
  opening.abort();
  opening = new AbortController();
  camera.setAttribute('aria-pressed', 'false');
  message.textContent = '';
  return opening.signal;
}

/** @param {File | undefined} file */
async function openFile(file) {
  if (!file) return;
  const signal = closeSource();
  try {
    const source = await decodeFile(file);
    if (!signal.aborted) show(source);
  } catch (error) {
    if (!signal.aborted) message.textContent = messageOf(error);
  }
}

async function toggleCamera() {
  const wasOn = isFilming();
  const signal = closeSource();
  if (wasOn) return;
  camera.setAttribute('aria-pressed', 'true');
  try {
    for await (const frame of cameraFrames(signal)) show(frame);
  } catch (error) {
    if (!signal.aborted) message.textContent = messageOf(error);
  }
  if (!signal.aborted) camera.setAttribute('aria-pressed', 'false');
}

controls.addEventListener('input', () => {
  message.textContent = '';
  if (isFilming() && !wantsPicture()) closeSource();
  render();
});
camera.addEventListener('click', toggleCamera);
byId('race', HTMLElement).addEventListener('click', race);
byId('open', HTMLElement).addEventListener('click', () => chooser.click());
byId('samples', HTMLElement).addEventListener('click', () => {
  closeSource();
  [picture, sound] = [samplePicture(), sampleSound()];
  render();
});
chooser.addEventListener('change', () => {
  openFile(chooser.files?.[0]);
  // Otherwise, choosing the same file again would not count as a change.
  chooser.value = '';
});
addEventListener('dragover', (event) => event.preventDefault());
addEventListener('drop', (event) => {
  event.preventDefault();
  openFile(event.dataTransfer?.files[0]);
});

byId('target', HTMLElement).textContent = pp.info.target;
byId('host', HTMLElement).textContent = pp.info.host;
for (const [config, kernel] of Object.entries(pp.info.kernels)) {
  byId('kernels', HTMLElement).append(element('div', element('dt', config), element('dd', kernel)));
}
render();
