"""Runs the Python twins of the programs, for programs.lua.

usage: twins.py check FOLDER PROGRAM...
       twins.py time PEER PROGRAM...
A PROGRAM is NAME:STEPS:CHECK_N:N:in_place|pure. Each gets a line: its name, a tab, and the answer.
`check` compares FOLDER/NAME.npz with NumPy, and answers "ok" or what differs. `time` answers with the median seconds of
7 warm runs, if the peer's uncompiled step agrees with NumPy. It prints nothing if the peer is not installed.
"""

import sys
import warnings
from pathlib import Path
from typing import Any, Callable, NamedTuple, Optional

import numpy as np

import analysis
import grids
import learning
import motion
from library import LIBRARIES, Draw, Library

sys.path.append(str(Path(__file__).resolve().parent.parent))
import peers

SETUPS = {**vars(analysis), **vars(grids), **vars(learning), **vars(motion)}
TOLERANCE = 2e-4  # of a result's largest magnitude
# Orbits at the edge of the set magnify any rounding, and a peer may fuse a product with a sum.
CHAOTIC_SHARE = {"mandelbrot": 0.03}


class Program(NamedTuple):
    name: str
    steps: int
    check_n: int
    n: int
    in_place: bool


def parse(word: str) -> Program:
    name, steps, check_n, n, manner = word.split(":")
    return Program(name, int(steps), int(check_n), int(n), manner == "in_place")


def open_library(name: str) -> Library:
    return LIBRARIES[name](peers.PEERS[name](0))


def seeded(lib: Library) -> Draw:
    rng = np.random.default_rng(1)
    return lambda shape, low, high: lib.peer.upload(rng.random(shape, np.float32) * (high - low) + low)


def prepare(lib: Library, program: Program, n: int, draw: Draw, compiled: bool = False) -> Callable[[], Any]:
    """A function that runs all the steps from the start."""
    step, start, fixed = SETUPS[program.name](lib, n, draw)
    if compiled:
        step = lib.compile(step, len(start) if program.in_place else 0)

    def run() -> Any:
        values = [lib.copy(a) for a in start] if program.in_place else start
        for _ in range(program.steps):
            values = step(*values, *fixed)
        return values

    return run


def difference(results: list, expected: list, share_allowed: float = 0) -> Optional[str]:
    if len(results) != len(expected):
        return f"it has {len(results)} results, not {len(expected)}"
    for k, (got, want) in enumerate(zip(results, expected), 1):
        if (got.dtype, got.shape) != (want.dtype, want.shape):
            return f"result {k} is {got.dtype} {got.shape}, not {want.dtype} {want.shape}"
        error = np.abs(got - want) / np.abs(want).max()
        wrong = ~(error <= TOLERANCE)
        if wrong.mean() > share_allowed:
            return f"{wrong.sum()} of {wrong.size} elements of result {k} are off, by up to {error.max():.1e}"
    return None


def check(folder: str, program: Program) -> str:
    with np.load(Path(folder, program.name + ".npz")) as saved:
        drawn, results = ([saved[f"{kind}{k + 1}"] for k in range(sum(key.startswith(kind) for key in saved))]
                          for kind in ("drawn", "result"))
    expected = prepare(open_library("numpy"), program, program.check_n, lambda shape, low, high: drawn.pop(0))()
    return difference(results, expected) or "ok"


def seconds(lib: Library, program: Program) -> float:
    reference = open_library("numpy")
    results, expected = (prepare(each, program, program.check_n, seeded(each))() for each in (lib, reference))
    problem = difference([lib.download(a) for a in results], expected, CHAOTIC_SHARE.get(program.name, 0))
    if problem:
        raise ValueError(f"it differs from NumPy: {problem}")
    return peers.seconds(lib.peer, prepare(lib, program, program.n, seeded(lib), compiled=True), [], 1)


def time_peer(name: str, programs: list[Program]) -> None:
    if name not in LIBRARIES:
        sys.exit(f"unknown peer {name!r}: there are {', '.join(LIBRARIES)}")
    try:
        lib = open_library(name)
    except ImportError:
        return
    for program in programs:
        try:
            print(program.name, seconds(lib, program), sep="\t")
        except Exception as error:
            print(f"{name} failed at {program.name}: {str(error)[:200]}", file=sys.stderr)


def main(verb: str, subject: str, *words: str) -> None:
    warnings.simplefilter("ignore")
    programs = [parse(word) for word in words]
    if verb == "time":
        return time_peer(subject, programs)
    for program in programs:
        print(program.name, check(subject, program), sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
