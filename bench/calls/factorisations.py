"""The twins of factorisations.lua."""

from collections.abc import Callable
from typing import Any

Twin = Callable[[Any], Any]


def square(bench: Any) -> Any:
    return bench.cast(bench.noise((1000, 1000)) - 0.5, "float64")


def definite(bench: Any) -> Any:
    a = square(bench)
    return a @ a.T + bench.xp.diag(bench.xp.ones_like(a[0]))


def single(name: str, make: Twin, with_vector: bool = False) -> Twin:
    def prepare(bench: Any) -> Any:
        arguments = [make(bench), bench.cast(bench.noise((1000,), 2), "float64")][: 1 + with_vector]
        call = getattr(bench.xp.linalg, name, None)
        return call and (lambda: call(*arguments))

    return prepare


def lstsq_tall(bench: Any) -> Any:
    rows = 4000000 if bench.on_gpu else 400000
    a, b = bench.noise((rows, 8)), bench.noise((rows,), 2)
    return lambda: bench.xp.linalg.lstsq(a, b)[0]


def stacked(name: str, side: int, count: int) -> Twin:
    def prepare(bench: Any) -> Any:
        a = bench.noise((count if bench.on_gpu else count // 100, side, side))
        a = a + a.swapaxes(1, 2)
        return lambda: getattr(bench.xp.linalg, name)(a)

    return prepare


CALLS = {
    "cholesky": single("cholesky", definite),
    "solve": single("solve", square, True),
    "inv": single("inv", square),
    "det": single("det", lambda bench: square(bench) * 0.18),
    "qr": single("qr", square),
    "svd": single("svd", square),
    "eigh": single("eigh", definite),
    "eig": single("eig", square),
    "lstsq": single("lstsq", square, True),
    "lstsq_tall": lstsq_tall,
} | {
    f"{name}_{side}x{side}": stacked(name, side, count)
    for name in ("qr", "svd", "eigh")
    for side, count in ((3, 1000000), (8, 100000), (32, 10000))
}
