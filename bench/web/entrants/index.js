/** @import { Entrant, Peer } from '../../types.js' */
/** @import { Library } from './poolpack.js' */
import { bothModes, threadedModes } from '../races.js';
import { BASELINE, MODULES, PEER_LANES, PEERS } from '../sets.js';
import { copy, floor, plainJavaScript } from './plain.js';
import { poolpack, prepared } from './poolpack.js';

/** A module's name alone is a round trip on the variant that the host probe picks. */
export const ENTRANTS = [
  ...MODULES.flatMap((target) => [
    ...bothModes(target),
    ...threadedModes(target),
    `${target}/prepared`,
  ]),
  'simd/x86',
  'simd/arm',
  ...PEER_LANES,
  'js',
  'copy',
  'floor',
];

/**
 * Loads an entrant, or says why it cannot run in this engine.
 * @param {string} name
 * @param {object} host
 * @param {Library} host.library
 * @param {Library} [host.baseline]
 * @param {(name: string) => Promise<Peer>} host.importPeer
 * @param {(typeof MODULES)[number][]} host.runnable
 * @param {number} host.peerThreads
 * @returns {Promise<Entrant | string>}
 */
export async function enter(name, host) {
  if (name.startsWith(BASELINE) && host.baseline) {
    return enter(name.slice(BASELINE.length), { ...host, library: host.baseline });
  }
  if (name === 'js') return plainJavaScript;
  if (name === 'copy') return copy;
  if (name === 'floor') return floor;

  const [family, mode] = name.split('/');
  if (family in PEERS) {
    const peer = await host.importPeer(family);
    const threads = (await peer.start?.(host.peerThreads)) ?? 1;
    if (threads !== host.peerThreads)
      return `it takes ${threads} of ${host.peerThreads} threads here`;
    return mode === 'resident' ? peer.resident : peer.roundTrip;
  }
  const target = host.runnable.find((module) => module === family);
  if (!target) return 'this engine cannot load that module';
  const variant = mode === 'x86' || mode === 'arm' ? mode : 'auto';
  let pp;
  try {
    pp = await host.library.load({
      target,
      host: variant,
      ...(mode === '2-threads' && { threads: 2 }),
    });
  } catch (error) {
    if (mode !== '2-threads') throw error;
    return /** @type {Error} */ (error).message;
  }
  return mode === 'prepared' ? prepared(pp) : poolpack(pp, name.endsWith('/resident'));
}
