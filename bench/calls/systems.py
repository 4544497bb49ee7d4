"""The twins of systems.lua."""

from typing import Any, Callable


def system(dtype: str, gpu: tuple[int, int], cpu: tuple[int, int]) -> Callable[[Any], Any]:
    def setup(bench: Any) -> Any:
        count, n = gpu if bench.on_gpu else cpu
        a = bench.noise((count, n, n)) - 0.5
        for row in range(n):
            a[:, row, n - 1 - row] += n**0.5
        a, b = bench.cast(a, dtype), bench.cast(bench.noise((count, n, 1), 2), dtype)
        if count == 1:
            a, b = a[0], b[0]
        return lambda: bench.xp.linalg.solve(a, b)

    return setup


CALLS = {
    "solve_1024": system("float32", (1, 1024), (1, 1024)),
    "solve_1024_float64": system("float64", (1, 1024), (1, 1024)),
    "solve_8192": system("float32", (1, 8192), (1, 2048)),
    "batch_of_3": system("float32", (1 << 20, 3), (1 << 16, 3)),
    "batch_of_8": system("float32", (1 << 18, 8), (1 << 14, 8)),
    "batch_of_16": system("float32", (1 << 16, 16), (1 << 12, 16)),
    "batch_of_32": system("float32", (1 << 14, 32), (1 << 10, 32)),
    "batch_of_64": system("float32", (1 << 12, 64), (1 << 8, 64)),
    "batch_of_128": system("float32", (1 << 10, 128), (1 << 6, 128)),
}
