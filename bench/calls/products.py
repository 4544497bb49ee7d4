"""The twins of products.lua."""

from typing import Any, Callable


def product(dtype: str, gpu: tuple[int, ...], cpu: tuple[int, ...]) -> Callable[[Any], Any]:
    def setup(bench: Any) -> Any:
        count, m, k, n = gpu if bench.on_gpu else cpu
        a = bench.cast(bench.noise((count, m, k)) - 0.5, dtype)
        b = bench.cast(bench.noise((count, k, n), 2) - 0.5, dtype)
        if count == 1:
            a, b = a[0], b[0]
        return lambda: a @ b

    return setup


def tall(columns: int) -> Callable[[Any], Any]:
    def setup(bench: Any) -> Any:
        x = bench.noise(((1 << 27 if bench.on_gpu else 1 << 23) // columns, columns))
        return lambda: x.T @ x

    return setup


CALLS = {
    "square_float32": product("float32", (1, 8192, 8192, 8192), (1, 1000, 1000, 1000)),
    "square_float64": product("float64", (1, 8192, 8192, 8192), (1, 1000, 1000, 1000)),
    "square_float16": product("float16", (1, 8192, 8192, 8192), (1, 256, 256, 256)),
    "square_complex64": product("complex64", (1, 4096, 4096, 4096), (1, 1000, 1000, 1000)),
    "square_1000": product("float32", (1, 1000, 1000, 1000), (1, 300, 300, 300)),
    "square_odd": product("float32", (1, 4097, 4097, 4097), (1, 1001, 1001, 1001)),
    "batch_of_4": product("float32", (1 << 22, 4, 4, 4), (1 << 16, 4, 4, 4)),
    "batch_of_16": product("float32", (1 << 18, 16, 16, 16), (1 << 12, 16, 16, 16)),
    "batch_of_64": product("float32", (1 << 14, 64, 64, 64), (1 << 8, 64, 64, 64)),
    "batch_of_256": product("float32", (1 << 9, 256, 256, 256), (1 << 4, 256, 256, 256)),
    "few_columns": product("float32", (1, 1 << 17, 1024, 16), (1, 1 << 13, 1024, 16)),
    "shallow": product("float32", (1, 1 << 14, 16, 1 << 13), (1, 1 << 12, 16, 1 << 11)),
    "tall_8": tall(8),
    "tall_32": tall(32),
    "tall_128": tall(128),
}
