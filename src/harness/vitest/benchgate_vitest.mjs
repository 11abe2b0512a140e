// Sets the time of vitest's rows, as harness/common/plugin.h says. tinybench still measures them.
// Node loads this into every process of the command.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

const { env } = process;
const rows = env.BENCHGATE_ROWS ? env.BENCHGATE_ROWS.split("\n") : [];

// tinybench knows only the last part of a name. A row that is not wanted is called once.
function lengthOf(task) {
  const isWanted = !rows.length || rows.some((row) => row.endsWith(` > ${task.name}`));
  return isWanted ? Number(env.BENCHGATE_LENGTH) : 0;
}

async function setTimes(vitest) {
  const main = createRequire(vitest).resolve("tinybench");
  // Version 2 has a second copy for require(), and vitest imports the other.
  const { Bench, Task } = await import(main.replace(/\.cjs$/, ".js"));
  const usual = new Bench();
  const benches = new WeakMap();
  const { add } = Bench.prototype;
  Bench.prototype.add = function (name, ...rest) {
    const result = add.call(this, name, ...rest);
    benches.set(this.getTask(name), this);
    return result;
  };

  for (const step of ["warmup", "run"]) {
    const original = Task.prototype[step];
    Task.prototype[step] = async function (...args) {
      const bench = benches.get(this) ?? this.bench;
      const { time, iterations, warmupTime, warmupIterations } = bench;
      const length = lengthOf(this);
      if (!length) Object.assign(bench, { time: 0, iterations: 1, warmupTime: 0, warmupIterations: 1 });
      else if (time === usual.time) bench.time = length;
      try {
        return await original.apply(this, args);
      } finally {
        Object.assign(bench, { time, iterations, warmupTime, warmupIterations });
        if (step === "run") fs.writeSync(2, `\nbenchgate: finished ${this.name}\n`);
      }
    };
  }
}

const script = fs.existsSync(process.argv[1] ?? "") ? fs.realpathSync(process.argv[1]) : "";
if (env.BENCHGATE_VITEST && /\/(tinypool|vitest)\/dist\//.test(script)) {
  await setTimes(env.BENCHGATE_VITEST).catch(console.error);
} else if (path.basename(script) === "vitest.mjs" && process.argv.includes("bench")) {
  env.BENCHGATE_VITEST = script;
  // vitest's cache would sort the files by how long they took, and so differently in each arm.
  if (!process.argv.some((word) => /^--(no-)?(cache|file-?parallelism)/i.test(word)))
    process.argv.push("--no-file-parallelism", "--no-cache");
}
