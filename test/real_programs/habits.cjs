// Workers, children, signals, a stack overflow and a WebAssembly trap, which is a SIGSEGV.
const { spawnSync } = require("node:child_process");
const { Worker, isMainThread, parentPort } = require("node:worker_threads");

function compute() {
  const table = new Map();
  for (let i = 0; i < 1e6; i++) table.set(`key${i % 5000}`, [i]);
  return table.size;
}

function failureOf(action) {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
}

// A module that exports "f", which reads past the end of its memory.
const trapping = "0061736d010000000105016000017f030201000503010001070501016600000a09010700417f2802000b";
const recurse = () => recurse() + 1;

if (isMainThread) {
  const module = new WebAssembly.Module(Buffer.from(trapping, "hex"));
  console.log(compute(), failureOf(recurse), failureOf(new WebAssembly.Instance(module).exports.f));
  console.log(spawnSync("sh", ["-c", "kill -TERM $$"]).signal);
  const worker = new Worker(__filename);
  process.on("SIGUSR2", () => worker.terminate().then(() => console.log("signalled")));
  worker.on("message", (size) => {
    console.log(size);
    process.kill(process.pid, "SIGUSR2");
  });
} else {
  parentPort.postMessage(compute());
  for (;;) compute();
}
