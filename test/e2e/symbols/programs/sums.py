import time


class Sums:
    def fib(self, n):
        return n if n < 2 else self.fib(n - 1) + self.fib(n - 2)


def drive():
    while time.process_time() < 4:
        sorted(range(5), key=lambda n: Sums().fib(n + 15))


drive()
