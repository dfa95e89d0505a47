/* global ENV, Module */
// Shows Node's environment variables to a module's `getenv`.
Module.preRun = () => Object.assign(ENV, process.env);
