// A missing ES module fails before any code can say why, so `import` goes through CommonJS too.
import api from './guard.cjs';

export const { load, loadSync, detectTarget } = api;
