function fib(n) {
  return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

function drive() {
  while (process.cpuUsage().user < 1e6) [25, 26].map(fib);
}

drive();
