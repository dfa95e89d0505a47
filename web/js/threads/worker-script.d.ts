// The text of worker.ts, bundled. The build resolves this import, and also writes dist/worker.js.
declare const script: string;
export default script;
