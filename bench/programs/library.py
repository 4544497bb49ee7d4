"""The few calls that array libraries spell differently, on top of a peer from peers.py."""

from typing import Any, Callable, Iterable

import numpy as np

Step = Callable[..., tuple]
Draw = Callable[[tuple[int, ...], float, float], Any]
# A step, the arrays that it first takes, and those that follow them in every call. A compiler would make constants of
# arrays that a step only captured.
Setup = tuple[Step, list, list]


class Library:
    """NumPy's spelling, which is CuPy's too."""

    def __init__(self, peer: Any) -> None:
        self.peer, self.xp = peer, peer.xp

    def array(self, values: Iterable[float]) -> Any:
        return self.peer.upload(np.fromiter(values, np.float32))

    def full(self, shape: tuple[int, ...], value: float) -> Any:
        return self.peer.upload(np.full(shape, value, np.float32))

    def download(self, a: Any) -> Any:
        return a.get() if hasattr(a, "get") else np.asarray(a)

    def copy(self, a: Any) -> Any:
        return a.copy()

    def to_float(self, a: Any) -> Any:
        return a.astype("float32")

    def to_index(self, a: Any) -> Any:
        return a.astype("int32")

    def at_least(self, a: Any, floor: float) -> Any:
        return self.xp.maximum(a, floor)

    def column_std(self, a: Any) -> Any:
        return a.std(axis=0, keepdims=True)

    def frame(self, a: Any) -> Any:
        return self.xp.pad(a, 1)

    def take_along_rows(self, a: Any, places: Any) -> Any:
        return self.xp.take_along_axis(a, places, axis=1)

    def tally(self, bins: Any, weights: Any, count: int) -> Any:
        return self.to_float(self.xp.bincount(bins, weights, minlength=count))

    def store(self, a: Any, where: tuple, part: Any) -> Any:
        a[where] = part
        return a

    def increase(self, a: Any, where: tuple, part: Any) -> Any:
        a[where] += part
        return a

    def compile(self, step: Step, donated: int) -> Step:
        """The step may reuse the memory of its first `donated` arguments."""
        return self.peer.compile(step)


class Torch(Library):
    def download(self, a: Any) -> Any:
        return a.cpu().numpy()

    def copy(self, a: Any) -> Any:
        return self.xp.clone(a)

    def to_float(self, a: Any) -> Any:
        return a.to(self.xp.float32)

    def to_index(self, a: Any) -> Any:
        return a.to(self.xp.int64)

    def at_least(self, a: Any, floor: float) -> Any:
        return self.xp.clamp_min(a, floor)

    def column_std(self, a: Any) -> Any:
        return a.std(dim=0, keepdim=True, correction=0)

    def frame(self, a: Any) -> Any:
        return self.xp.nn.functional.pad(a, [1] * 4)

    def take_along_rows(self, a: Any, places: Any) -> Any:
        return self.xp.gather(a, 1, places)


class CompiledTorch(Torch):
    def compile(self, step: Step, donated: int) -> Step:
        return self.xp.compile(step, dynamic=False)


class Jax(Library):
    def __init__(self, peer: Any) -> None:
        import jax

        super().__init__(peer)
        jax.config.update("jax_default_matmul_precision", "float32")  # by default a GPU rounds the operands to TF32
        self.jit = jax.jit

    def tally(self, bins: Any, weights: Any, count: int) -> Any:
        return self.to_float(self.xp.bincount(bins, weights, length=count))

    def store(self, a: Any, where: tuple, part: Any) -> Any:
        return a.at[where].set(part)

    def increase(self, a: Any, where: tuple, part: Any) -> Any:
        return a.at[where].add(part)

    def compile(self, step: Step, donated: int) -> Step:
        return self.jit(step, donate_argnums=list(range(donated)))


LIBRARIES = {"numpy": Library, "cupy": Library, "torch": Torch, "torch.compile": CompiledTorch, "jax": Jax}
