import api from './guard.reduce.cjs';

export const { load, loadSync, detectTarget } = api;
