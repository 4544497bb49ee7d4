"""NumPy's side of bench/files.lua.

usage: files.py make FOLDER | load PATH
"""

import sys
import time

import numpy as np


def make(folder: str) -> None:
    rng = np.random.default_rng(1)
    np.save(f"{folder}/large.npy", rng.random(2**28, dtype=np.float32))
    table = rng.normal(size=(1_000_000, 5)) * 100
    for name, digits in (("short", "%.4f"), ("long", "%.18e")):
        np.savetxt(f"{folder}/{name}.csv", table, digits, ",", header="a,b,c,d,e")


def peak_bytes() -> int:
    with open("/proc/self/status") as status:
        return next(1024 * int(line.split()[1]) for line in status if line.startswith("VmHWM:"))


def load(path: str) -> None:
    """Prints the seconds, the growth of the process, and the sum of the elements."""
    before, start = peak_bytes(), time.perf_counter()
    array = np.load(path) if path.endswith(".npy") else np.loadtxt(path, delimiter=",")
    print(time.perf_counter() - start, peak_bytes() - before, array.sum(dtype=np.float64))


if __name__ == "__main__":
    {"make": make, "load": load}[sys.argv[1]](sys.argv[2])
