"""Times the twins of one subject's calls in a peer, for calls.lua.

usage: run.py numpy|cupy|torch cpu|gpu SUBJECT CALL...
SUBJECT.py here has CALLS, which maps a name to a function of a Bench. That makes the data and returns what is timed, or
None if the peer has no such call. Each call gets a line: its name, the median seconds of 7 warm runs, and the mean
magnitude of its first result. A call that takes too long is left out. Nothing is printed if the peer is not
installed.
"""

import importlib
import math
import signal
import sys
import warnings
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).resolve().parent.parent))
import peers

SECONDS_ALLOWED = 60  # for all the runs of one call, and what the peer compiles for it


class Bench:
    def __init__(self, name: str, size: str) -> None:
        self.name, self.on_gpu, self.peer = name, size == "gpu", peers.PEERS[name](0)
        self.xp = self.peer.xp

    def scipy(self, module: str) -> Any:
        """SciPy's module of that name, or CuPy's."""
        return importlib.import_module(("cupyx.scipy." if self.name == "cupy" else "scipy.") + module)

    def cast(self, a: Any, dtype: str) -> Any:
        return a.to(getattr(self.xp, dtype)) if self.name == "torch" else a.astype(dtype)

    def noise(self, shape: tuple[int, ...], seed: int = 1) -> Any:
        """Float32 values in [0, 1): the same as calls.lua makes."""
        place = {"device": "cuda"} if self.name == "torch" else {}
        bits = self.xp.arange(math.prod(shape), **place) + seed * 0x3C6EF372
        for _ in range(3):
            bits = ((bits ^ bits >> 15) & 0x7FFFFFFF) * 0x2C1B3C6D
        return (self.cast(bits >> 16 & 0xFFFFFF, "float32") / 0x1000000).reshape(shape)


def measure(bench: Bench, name: str, work: Any) -> None:
    result = work()
    checksum = float(bench.cast(abs(result[0] if isinstance(result, tuple) else result), "float64").mean())
    print(name, peers.seconds(bench.peer, work, [], 1), checksum, sep="\t", flush=True)


def give_up(*_: object) -> None:
    raise TimeoutError("it takes too long")


def main(peer: str, size: str, subject: str, *names: str) -> None:
    warnings.simplefilter("ignore")
    try:
        bench = Bench(peer, size)
    except ImportError:
        return
    calls = importlib.import_module(subject).CALLS
    signal.signal(signal.SIGALRM, give_up)
    for name in names:
        try:
            signal.alarm(SECONDS_ALLOWED)
            if name in calls and (work := calls[name](bench)):
                measure(bench, name, work)
        except Exception as error:
            print(f"{peer} failed at {name}: {str(error)[:200]}", file=sys.stderr)
        signal.alarm(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
