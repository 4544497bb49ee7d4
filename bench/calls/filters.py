"""The twins of filters.lua."""

from collections.abc import Callable
from typing import Any

Maker = Callable[[Any], Any]


def picture(bench: Any) -> Any:
    return bench.noise((8192, 8192) if bench.on_gpu else (2048, 2048))


def volume(bench: Any) -> Any:
    return bench.noise((512, 512, 512) if bench.on_gpu else (128, 256, 256))


def call(make: Maker, name: str, *arguments: int) -> Maker:
    def prepare(bench: Any) -> Callable[[], Any] | None:
        if bench.name == "torch":
            return None
        a, function = make(bench), getattr(bench.scipy("ndimage"), name)
        return lambda: function(a, *arguments)

    return prepare


CALLS = {
    "median_3x3": call(picture, "median_filter", 3),
    "median_5x5": call(picture, "median_filter", 5),
    "median_3x3x3": call(volume, "median_filter", 3),
    "median_5x5_uint8": call(lambda bench: bench.cast(picture(bench) * 256, "uint8"), "median_filter", 5),
    "minimum_3x3": call(picture, "minimum_filter", 3),
    "minimum_15x15": call(picture, "minimum_filter", 15),
    "minimum_101x101": call(picture, "minimum_filter", 101),
    "minimum_9x9x9": call(volume, "minimum_filter", 9),
    "binary_erosion": call(lambda bench: picture(bench) > 0.02, "binary_erosion"),
    "binary_erosion_volume": call(lambda bench: volume(bench) > 0.02, "binary_erosion"),
}
