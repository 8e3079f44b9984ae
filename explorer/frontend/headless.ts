// Runs `main.py` of a folder in the site's Python, under Node: see site/headless.py. The folder is Python's /work.
const folder = process.argv[2];
const { loadPyodide } = await import(process.argv[3]);
const python = await loadPyodide();
python.mountNodeFS("/work", folder);
try {
  python.runPython("import runpy; runpy.run_path('/work/main.py')");
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}

export {};
