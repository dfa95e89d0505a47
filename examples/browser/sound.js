// Gets a sound file's own samples. Browsers resample it to the rate of the context that decodes
// it, and do not tell the rate that it had.
/** @import { Sound } from './sources.js' */
import { parseBuffer } from 'music-metadata';

import { hertz } from './format.js';

const USUAL_RATE = 48000;

/**
 * @param {ArrayBuffer} bytes
 * @returns {Promise<number | undefined>}
 */
async function rateOf(bytes) {
  const tags = await parseBuffer(new Uint8Array(bytes), {}, { skipCovers: true }).catch(() => {});
  const { container, codec = '', sampleRate } = tags?.format ?? {};
  // The parser takes RF64, the WAV of long recordings, for MPEG, and finds a rate among its samples.
  if (container === 'MPEG' && new TextDecoder().decode(bytes.slice(0, 4)) === 'RF64')
    return undefined;
  // Opus has one rate. Its header gives that of the recording it was made from.
  if (/opus/i.test(codec)) return 48000;
  // HE-AAC may state half of its rate.
  if (/aac/i.test(codec) && sampleRate && sampleRate <= 24000) return undefined;
  return sampleRate;
}

/**
 * Each browser has its own range of rates.
 * @param {number} rate
 */
function decoderNear(rate) {
  try {
    return new OfflineAudioContext(1, 1, rate);
  } catch {
    return new OfflineAudioContext(1, 1, USUAL_RATE);
  }
}

/**
 * @param {File} file
 * @returns {Promise<Sound>}
 */
export async function decodeSound(file) {
  const bytes = await file.arrayBuffer();
  const ownRate = await rateOf(bytes);
  const audio = await decoderNear(ownRate ?? USUAL_RATE).decodeAudioData(bytes);
  const channels = Array.from({ length: audio.numberOfChannels }, (_, i) =>
    audio.getChannelData(i),
  );
  const sound = { name: file.name, channels, rate: audio.sampleRate };
  if (sound.rate === ownRate) return sound;

  const notice = ownRate
    ? `Resampled, since this browser cannot decode at ${hertz(ownRate)}. Peaks and sample numbers differ from the file’s.`
    : 'Perhaps resampled, since the file’s rate is not known. Peaks and sample numbers may differ from the file’s.';
  return { ...sound, notice };
}
