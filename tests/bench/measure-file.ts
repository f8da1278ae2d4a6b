// The process that runs one file of benchmarks for main.ts.
const [file, ...names] = process.argv.slice(2);
const figures = await import(`./${file}.ts`)
  .then(({ measure }) => measure(names))
  .catch((error) => {
    console.error(error);
    return names.map((name) => ({ name, ratio: null, met: false, error: error.message.split("\n")[0] }));
  });
process.send(
  figures.filter(({ name }) => names.includes(name)),
  () => process.exit(),
);
