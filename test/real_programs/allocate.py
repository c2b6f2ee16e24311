"""Allocates in several threads while the main one forks."""
import os
import threading


def churn():
    for size in range(1, 60):
        assert len([bytes(size * 16) for _ in range(5000)]) == 5000


threads = [threading.Thread(target=churn) for _ in range(3)]
for thread in threads:
    thread.start()
for code in range(4):
    child = os.fork()
    if child == 0:
        churn()
        os._exit(code)
    print(os.waitpid(child, 0)[1])
for thread in threads:
    thread.join()
