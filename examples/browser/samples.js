// The picture and the sound that the page opens with.
/** @import { Picture, Sound } from './sources.js' */
import { blank } from './canvas.js';

/**
 * Bright stars show a maximum well, and thin dark branches a minimum.
 * @returns {Picture}
 */
export function samplePicture() {
  const [width, height] = [640, 400];
  const context = blank(document.createElement('canvas'), width, height);
  let seed = 11;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;

  /** @type {(x: number, y: number, radius: number, colour: string) => void} */
  const disc = (x, y, radius, colour) => {
    context.fillStyle = colour;
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
  };

  /** @type {(x: number, y: number, angle: number, length: number) => void} */
  const branch = (x, y, angle, length) => {
    if (length < 8) return;
    const [endX, endY] = [x + length * Math.sin(angle), y - length * Math.cos(angle)];
    context.lineWidth = length ** 1.5 / 55;
    context.stroke(new Path2D(`M${x} ${y}L${endX} ${endY}`));
    for (const side of [-1, 1]) {
      branch(endX, endY, angle + side * (0.2 + 0.35 * random()), length * (0.64 + 0.16 * random()));
    }
  };

  const sky = context.createLinearGradient(0, 0, 0, 310);
  ['#10154a', '#2f2678', '#8a3a8f', '#f0627a', '#ffbe76'].forEach((colour, i) =>
    sky.addColorStop((i / 4) ** 0.7, colour),
  );
  context.fillStyle = sky;
  context.fillRect(0, 0, width, height);

  for (let i = 0; i < 90; i++) {
    const colour = `hsl(${360 * random()} 100% ${72 + 25 * random()}%)`;
    disc(width * random(), 200 * random() ** 1.4, 0.6 + 1.1 * random(), colour);
  }
  disc(210, 262, 48, '#ffe9b0');

  ['#9c4784', '#5a2d73', '#2b1c54', '#120f2e'].forEach((colour, layer) => {
    context.fillStyle = colour;
    context.beginPath();
    context.moveTo(0, height);
    for (let x = 0; x <= width; x += 16) {
      const swell = 16 * Math.sin(x / (60 + 25 * layer) + 4.2 + 2 * layer);
      context.lineTo(x, 272 + 33 * layer + swell + (10 - 3 * layer) * random());
    }
    context.lineTo(width, height);
    context.fill();
  });
  for (let i = 0; i < 26; i++) disc(30 + 330 * random(), 335 + 50 * random(), 1.2, '#ffd166');

  Object.assign(context, { strokeStyle: '#0a081c', lineCap: 'round' });
  branch(490, 400, -0.04, 76);

  return { name: 'A drawn picture', image: context.getImageData(0, 0, width, height) };
}

/**
 * Plucked notes, with something to see at every zoom.
 * @returns {Sound}
 */
export function sampleSound() {
  const rate = 44100;
  const semitones = [0, 7, 12, 15, 3, 10, 14, 19, 5, 12, 7, 0];
  const noteLength = rate / 2;
  const samples = new Float32Array(semitones.length * noteLength).map((_, i) => {
    const note = Math.floor(i / noteLength);
    const time = (i % noteLength) / rate;
    const phase = 2 * Math.PI * 110 * 2 ** (semitones[note] / 12) * time;
    const loudness = (note % 4 === 0 ? 0.95 : 0.6) * Math.min(1, 200 * time) * Math.exp(-6 * time);
    return loudness * (0.7 * Math.sin(phase) + 0.3 * Math.sin(3 * phase + 20 * time));
  });
  return { name: 'A synthesised tune', channels: [samples], rate };
}
