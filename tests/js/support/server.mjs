import { once } from 'node:events';
import { createServer } from 'node:http';

import { requireTool } from '../tools/index.mjs';

/**
 * Serves a folder on a free loopback port. `intercept(request, response)` may set headers, or
 * answer by itself. `requests` lists the paths asked for.
 */
export async function serve(folder, intercept = () => {}) {
  const files = requireTool('sirv')(folder, { dev: true });
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    intercept(request, response);
    if (!response.writableEnded) files(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
