import { existsSync } from 'node:fs';
import { join } from 'node:path';

import { once } from '../lib/once.mjs';
import { toolCache } from '../lib/paths.mjs';
import { optionalPackage } from './onednn.mjs';

const [NAME, VERSION] = ['libopencv', '4.13'];

/** The folder of the OpenCV that the benchmark races, if it can be had. */
export const opencv = once(() => optionalPackage(NAME, VERSION));

/** Headers that are here already: the package brings Qt and FFmpeg, too much to fetch for a lint. */
export const opencvHeaders = () =>
  [join(toolCache, `${NAME}-${VERSION}`), '/usr']
    .map((prefix) => join(prefix, 'include', 'opencv4'))
    .find((folder) => existsSync(join(folder, 'opencv2', 'imgproc.hpp')));
