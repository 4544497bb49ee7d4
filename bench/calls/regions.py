"""The twins of regions.lua."""

from collections.abc import Callable
from typing import Any

Work = Callable[[], Any] | None
Maker = Callable[[Any], Any]


def picture(bench: Any, seed: int = 1) -> Any:
    side = 8192 if bench.on_gpu else 2048
    return bench.noise((side, side), seed)


def speckle(bench: Any) -> Any:
    return picture(bench) > 0.5


def blobs(bench: Any) -> Any:
    cells = 128 if bench.on_gpu else 32
    coarse = bench.cast(bench.noise((cells, cells)), "float64")
    return bench.scipy("ndimage").zoom(coarse, 64, order=1, mode="nearest") > 0.5


def of_mask(name: str, make: Maker) -> Callable[[Any], Work]:
    def prepare(bench: Any) -> Work:
        if bench.name == "torch":
            return None
        function, mask = getattr(bench.scipy("ndimage"), name), make(bench)
        return lambda: function(mask)

    return prepare


def sum_labels(make: Maker) -> Callable[[Any], Work]:
    def prepare(bench: Any) -> Work:
        # With millions of labels, CuPy does not end in half a minute, and no signal stops it.
        if bench.name == "torch" or (bench.name == "cupy" and make is speckle):
            return None
        ndimage, values = bench.scipy("ndimage"), picture(bench, 2)
        labels, count = ndimage.label(make(bench))
        index = bench.xp.arange(1, count + 1)
        return lambda: ndimage.sum_labels(values, labels, index)

    return prepare


def rotate(bench: Any) -> Work:
    if bench.name == "torch":
        return None
    a = picture(bench)
    return lambda: bench.scipy("ndimage").rotate(a, 30)


def zoom(order: int) -> Callable[[Any], Work]:
    def prepare(bench: Any) -> Work:
        volume = bench.noise((256 if bench.on_gpu else 100,) * 3)
        if bench.name != "torch":
            return lambda: bench.scipy("ndimage").zoom(volume, 2, order=order, mode="mirror")
        if order != 1:
            return None
        interpolate = bench.xp.nn.functional.interpolate
        return lambda: interpolate(volume[None, None], scale_factor=2, mode="trilinear", align_corners=True)

    return prepare


CALLS = {
    "label (speckle)": of_mask("label", speckle),
    "label (blobs)": of_mask("label", blobs),
    "sum_labels (speckle)": sum_labels(speckle),
    "sum_labels (blobs)": sum_labels(blobs),
    "distances (speckle)": of_mask("distance_transform_edt", speckle),
    "distances (blobs)": of_mask("distance_transform_edt", blobs),
    "rotate (cubic)": rotate,
    "zoom (linear)": zoom(1),
    "zoom (cubic)": zoom(3),
}
