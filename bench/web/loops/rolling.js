// Trailing windows over one series with NaN in its gaps. Both loops drift after a spike. Each
// stores its NaN apart, since V8 would box every result of a `?:` that has one.
/** @import { Loop, Loops } from './types.js' */

/** @type {Loop} */
function runningSum({ options: { window, minCount = 1 } }) {
  const [size] = window;
  return (data) => {
    const means = new Float64Array(data.length);
    let sum = 0;
    let count = 0;
    for (let i = 0; i < data.length; i++) {
      if (!Number.isNaN(data[i])) {
        sum += data[i];
        count++;
      }
      if (i >= size && !Number.isNaN(data[i - size])) {
        sum -= data[i - size];
        count--;
      }
      if (count >= minCount) means[i] = sum / count;
      else means[i] = NaN;
    }
    return [means];
  };
}

/** @type {Loop} */
function welford({ options: { window, minCount = 1, ddof = 0 } }) {
  const [size] = window;
  return (data) => {
    const deviations = new Float64Array(data.length);
    let mean = 0;
    let squares = 0;
    let count = 0;
    for (let i = 0; i < data.length; i++) {
      if (!Number.isNaN(data[i])) {
        const distance = data[i] - mean;
        mean += distance / ++count;
        squares += distance * (data[i] - mean);
      }
      if (i >= size && !Number.isNaN(data[i - size])) {
        const distance = data[i - size] - mean;
        mean = --count > 0 ? mean - distance / count : 0;
        squares = count > 0 ? squares - distance * (data[i - size] - mean) : 0;
      }
      if (count >= minCount) deviations[i] = Math.sqrt(squares / (count - ddof));
      else deviations[i] = NaN;
    }
    return [deviations];
  };
}

/** @type {Loops} */
export const LOOPS = { averagePool: [runningSum], stdPool: [welford] };
