"""Times the workloads of workloads.lua in one other library, as its users would write them.

usage: peers.py PEER LOG2_N [WORKLOAD...]
Prints a line for each workload that the peer has: its name, a tab, and the median seconds of 7 warm runs.
Prints nothing if the peer is not installed.
"""

import importlib
import math
import statistics
import sys
import time
import warnings
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, Callable

import numpy as np

Function = Callable[..., Any]


@dataclass
class Peer:
    xp: Any
    upload: Function
    wait: Function
    compile: Function = lambda work: work
    number: Function = float
    own: dict[str, Any] = field(default_factory=dict)  # its way to write a workload, or None if it has none


def lazily(module: str, name: str) -> Function:
    return lambda *args: getattr(importlib.import_module(module), name)(*args)


def numpy_peer(n: int) -> Peer:
    rng, blur = np.random.default_rng(2), lazily("scipy.ndimage", "gaussian_filter")
    own = {"normal": lambda: rng.standard_normal(n, dtype=np.float32), "gaussian": lambda p: blur(p, 3)}
    return Peer(np, np.asarray, lambda _: None, number=np.float32, own=own)


def cupy_peer(n: int) -> Peer:
    import cupy

    rng, blur = cupy.random.default_rng(2), lazily("cupyx.scipy.ndimage", "gaussian_filter")
    own = {"normal": lambda: rng.standard_normal(n, dtype=np.float32), "gaussian": lambda p: blur(p, 3)}
    return Peer(cupy, cupy.asarray, lambda _: cupy.cuda.Device().synchronize(), own=own)


def torch_peer(n: int) -> Peer:
    import torch

    if not torch.cuda.is_available():
        raise ImportError("PyTorch has no GPU")
    own = {"normal": lambda: torch.randn(n, device="cuda"), "histogram": lambda a: torch.histc(a, 256, 0, 1)}
    return Peer(torch, lambda x: torch.from_numpy(x).cuda(), lambda _: torch.cuda.synchronize(), own=own)


def compiled_torch_peer(n: int) -> Peer:
    peer = torch_peer(n)
    peer.compile, peer.own["select"] = peer.xp.compile, None
    return peer


def jax_peer(n: int) -> Peer:
    import jax
    import jax.numpy as jnp

    key = jax.random.key(2)
    draw = jax.jit(lambda key: jax.random.normal(key, (n,)))
    own = {"select": None, "normal": lambda: draw(key)}
    return Peer(jnp, jnp.asarray, jax.block_until_ready, lambda work: work if work is own["normal"] else jax.jit(work),
                own=own)


def pyopencl_peer(n: int) -> Peer:
    import pyopencl as cl
    from pyopencl import algorithm, array, clmath, clrandom, tools

    queue = cl.CommandQueue(cl.create_some_context(interactive=False))
    pool = tools.MemoryPool(tools.ImmediateAllocator(queue))
    sort = algorithm.RadixSort(queue.context, "uint *a", key_expr="a[i]", sort_arg_names=["a"])
    rng = clrandom.PhiloxGenerator(queue.context, seed=2)
    own: dict[str, Any] = dict.fromkeys(["column sums", "softmax", "stencil", "add transpose", "histogram", "correlate"])
    own["cumsum"] = array.cumsum
    own["sort"] = lambda a: sort(a.view(np.uint32), key_bits=32, allocator=pool)
    own["select"] = lambda a: algorithm.copy_if(a, "ary[i] > 0.5f")[1].get()
    own["normal"] = lambda: rng.normal(queue, n, np.float32, allocator=pool)
    xp = SimpleNamespace(exp=clmath.exp, log=clmath.log, sqrt=clmath.sqrt, tanh=clmath.tanh, sum=array.sum)
    return Peer(xp, lambda x: array.to_device(queue, x, allocator=pool), lambda _: queue.finish(), number=np.float32,
                own=own)


PEERS = {"numpy": numpy_peer, "cupy": cupy_peer, "torch": torch_peer, "torch.compile": compiled_torch_peer,
         "jax": jax_peer, "pyopencl": pyopencl_peer}


def workloads(peer: Peer, n: int) -> dict[str, tuple[Any, ...]]:
    """Each workload's usual form, or None, and its arguments."""
    xp, f, rng = peer.xp, peer.number, np.random.default_rng(1)
    side, edge = math.isqrt(n), 256 if n >= 1 << 26 else min(128, int(n ** (1 / 3)) & ~1)
    first, second = rng.random(n, np.float32), rng.random(n, np.float32)
    a, b, k = peer.upload(first), peer.upload(second), peer.upload((second * 8).astype(np.int32))

    def part(*shape: int) -> Any:
        return a[: math.prod(shape)].reshape(shape)

    def cdf(x: Any) -> Any:
        return (xp.tanh((x + x * x * x * f(0.044715)) * f(0.7978846)) + f(1)) * f(0.5)

    def option(s: Any, t: Any) -> Any:
        s, t = s * f(25) + f(5), t * f(9) + f(0.25)
        v = xp.sqrt(t) * f(0.3)
        d = (xp.log(s / f(20)) + t * f(0.065)) / v
        return s * cdf(d) - xp.exp(t * f(-0.02)) * f(20) * cdf(d - v)

    def softmax(m: Any) -> Any:
        e = xp.exp(m - xp.amax(m, axis=1, keepdims=True))
        return e / xp.sum(e, axis=1, keepdims=True)

    m = part(side, side)
    return {
        "triad": (lambda a, b: a * f(2.5) + b, a, b),
        "option": (option, a, b),
        "distance": (lambda a, b: xp.sum((a - b) * (a - b)), a, b),
        "cumsum": (lambda k: xp.cumsum(k, axis=0, dtype=k.dtype), k),
        "sort": (lambda a: xp.sort(a), part(n // 4)),
        "select": (lambda a: a[a > 0.5], a),
        "normal": (None,),
        "column sums": (lambda m: xp.sum(m, axis=0), m),
        "softmax": (softmax, m),
        "stencil": (lambda m: (m[:-2, 1:-1] + m[2:, 1:-1] + m[1:-1, :-2] + m[1:-1, 2:]) * f(0.25), m),
        "add transpose": (lambda m: m + m.T, m),
        "histogram": (lambda a: xp.histogram(a, 256, (0, 1))[0], a),
        "correlate": (lambda c: xp.fft.irfftn(xp.conj(xp.fft.rfftn(c)) * xp.fft.rfftn(c * c)), part(edge, edge, edge)),
        "small": (lambda a, b: a * f(2.5) + b, peer.upload(first[:1024]), peer.upload(second[:1024])),
        "gaussian": (None, part(side // 2, side // 2)),
    }


def seconds(peer: Peer, work: Function, arguments: list[Any], steps: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        for _ in range(steps):
            result = work(*arguments)
        peer.wait(result)
        return (time.perf_counter() - start) / steps

    once()
    return statistics.median(once() for _ in range(7))


def main(name: str, log2_n: str, *chosen: str) -> None:
    if name not in PEERS:
        sys.exit(f"unknown peer {name!r}: there are {', '.join(PEERS)}")
    warnings.simplefilter("ignore")
    try:
        peer = PEERS[name](1 << int(log2_n))
    except ImportError:
        return
    for label, (usual, *arguments) in workloads(peer, 1 << int(log2_n)).items():
        work = peer.own.get(label, usual)
        if work is None or (chosen and label not in chosen):
            continue
        try:
            print(label, seconds(peer, peer.compile(work), arguments, 1000 if label == "small" else 1), sep="\t")
        except Exception as error:
            print(f"{name} failed at {label}: {str(error)[:200]}", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
