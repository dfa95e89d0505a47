import api from './guard.pool.cjs';

export const { load, loadSync, detectTarget } = api;
