// The lines that come before the code shown, so that a copy of it runs by itself.

/** @param {string} input */
const withPoolpack = (input) => `import { load } from 'poolpack';
const pp = await load();
${input}
`;

export const PICTURE_SETUP = withPoolpack(`\
const bitmap = await createImageBitmap(await (await fetch('your-picture.png')).blob());
const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d');
context.drawImage(bitmap, 0, 0);
const image = context.getImageData(0, 0, bitmap.width, bitmap.height);`);

/** @param {number} rate */
export const soundSetup = (rate) =>
  withPoolpack(`\
const decoder = new OfflineAudioContext(1, 1, ${rate}); // A sound of another rate is resampled
const audio = await decoder.decodeAudioData(await (await fetch('your-sound.wav')).arrayBuffer());
const channels = Array.from({ length: audio.numberOfChannels }, (_, i) => audio.getChannelData(i));`);

export const SERIES_SETUP = withPoolpack(`\
const log = await (await fetch('your-log.json')).json(); // Rising times, and values or nulls
const times = Float64Array.from(log.times);
const values = Float64Array.from(log.values, (value) => value ?? NaN);`);
