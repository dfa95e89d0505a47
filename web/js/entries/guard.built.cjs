const { existsSync } = require('node:fs');

/** Gives what `load` requires, or explains that it is missing with its `modules`. */
module.exports = (load, modules) => {
  try {
    return load();
  } catch (cause) {
    if (existsSync(modules)) throw cause;
    throw new Error(
      `poolpack is not built: it has no ${modules}. If it came from git, the installer skipped ` +
        'its "prepare" script. Install the tarball, or allow that script as the README shows. ' +
        'In a clone, run `npm install`.',
      { cause },
    );
  }
};
