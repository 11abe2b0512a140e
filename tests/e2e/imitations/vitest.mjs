// vitest and tinybench, as far as the plugin sees them: a command, its worker, and two classes.
// A test installs this as vitest/vitest.mjs, vitest/dist/worker.js and tinybench/index.js.
// rows.json has each row's name and options. Its figure is the ms for which it was told to run.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export class Bench {
  constructor(options) {
    Object.assign(this, { time: 500, iterations: 10, warmupTime: 100, warmupIterations: 5 }, options);
  }
  add() {}
}

export class Task {
  constructor(bench, name) {
    Object.assign(this, { bench, name });
  }
  async warmup() {}
  async run() {
    return this.bench.time || 0.001;
  }
}

async function work() {
  const { Bench, Task } = await import("tinybench");
  const benchmarks = [];
  for (const [name, options] of JSON.parse(fs.readFileSync("rows.json"))) {
    const task = new Task(new Bench(options), name);
    await task.warmup();
    benchmarks.push({ name, median: await task.run() });
  }
  const groups = [{ fullName: "a.bench.js", benchmarks }];
  fs.writeFileSync("out.json", JSON.stringify({ files: [{ filepath: "/a.bench.js", groups }] }));
}

const own = fileURLToPath(import.meta.url);
if (own.endsWith("vitest.mjs"))
  execFileSync(process.execPath, [path.join(own, "../dist/worker.js")], { stdio: "inherit" });
else if (own.endsWith("worker.js")) await work();
