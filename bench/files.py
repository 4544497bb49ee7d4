"""The Python libraries' side of bench/files.lua.

usage: files.py FOLDER [FILE...]
Makes each file there, and prints its name, the seconds that reading it takes, and the sum of its numbers.
"""

import gzip
import os
import sys
import time
from typing import Any, Callable

import h5py
import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse
import soundfile
import tifffile
from astropy.io import fits

RUNS = 3
ROWS = 1_000_000

rng = np.random.default_rng(1)


def frames(count: int, side: int = 2048) -> Any:
    """Noise of 8 bits in 16, which compresses as a camera's frames do."""
    return rng.integers(1000, 1256, (count, side, side), np.uint16)


def make_table(path: str, digits: str) -> None:
    """The rows repeat, which makes the file quicker to write and no quicker to read."""
    block = "".join(",".join(digits % x for x in row) + "\n" for row in rng.normal(1, 100, (ROWS // 10, 5)))
    with open(path, "w") as file:
        file.write("a,b,c,d,e\n" + block * 10)


def make_frame(path: str) -> None:
    days = np.datetime64("2020-01-01") + rng.integers(0, 1500, ROWS)
    sites = rng.choice(["Oslo, N", "Bergen", "Tromsø", "Ås"], ROWS)
    depths = rng.random(ROWS).round(4)
    pd.DataFrame({"day": days, "site": sites, "depth": depths, "ok": depths > 0.5}).to_csv(path, index_label="id")


def make_sparse(path: str) -> None:
    rows, columns = rng.integers(0, ROWS // 10, (2, ROWS))
    scipy.io.mmwrite(path, scipy.sparse.coo_matrix((rng.random(ROWS), (rows, columns))))


def make_catalogue(path: str) -> None:
    forms = {"id": "K", "ra": "D", "dec": "D", "flux": "E", "flags": "I"}
    columns = [fits.Column(name, form, array=rng.integers(0, 999, 2 * ROWS)) for name, form in forms.items()]
    fits.BinTableHDU.from_columns(columns).writeto(path)


def make_hdf5(path: str, data: Any, **options: Any) -> None:
    with h5py.File(path, "w") as file:
        file.create_dataset("data", data=data, **options)


def make_gzip(path: str) -> None:
    with gzip.open(path, "wb", 1) as file:
        np.save(file, frames(2))


def make_sound(path: str) -> None:
    soundfile.write(path, rng.integers(-999, 999, (2**22, 2), np.int16), 44100)


MAKERS: dict[str, Callable[[str], Any]] = {
    "large.npy": lambda path: np.save(path, rng.random(2**25, dtype=np.float32)),
    "short.csv": lambda path: make_table(path, "%.4f"),
    "long.csv": lambda path: make_table(path, "%.18e"),
    "frame.csv": make_frame,
    "frames.npy.gz": make_gzip,
    "frames.tif": lambda path: tifffile.imwrite(path, frames(16)),
    "pages.tif": lambda path: tifffile.imwrite(path, frames(4000, 64), metadata=None),
    "deflate.tif": lambda path: tifffile.imwrite(path, frames(3), compression="zlib", compressionargs={"level": 1}),
    "floats.fits": lambda path: fits.writeto(path, rng.random((4096, 8192), dtype=np.float32)),
    "frames.fits": lambda path: fits.writeto(path, frames(16)),
    "rice.fz": lambda path: fits.CompImageHDU(frames(1, 3072)[0]).writeto(path),
    "gzip.fz": lambda path: fits.CompImageHDU(frames(1)[0], compression_type="GZIP_2").writeto(path),
    "catalogue.fits": make_catalogue,
    "frames.h5": lambda path: make_hdf5(path, frames(16)),
    "slice.h5": lambda path: make_hdf5(path, frames(16)),
    "chunks.h5": lambda path: make_hdf5(path, frames(3), chunks=(1, 256, 256), compression=1, shuffle=True),
    "sound.wav": make_sound,
    "sound.flac": make_sound,
    "dense.mtx": lambda path: scipy.io.mmwrite(path, rng.random((1000, 1000))),
    "sparse.mtx": make_sparse,
}


def read_fits(path: str) -> list[Any]:
    """A table's columns are taken apart, and bytes put in the host's order, as they must be to upload them."""
    data = fits.getdata(path, memmap=False)
    parts = [data[name] for name in data.names] if data.dtype.names else [data]
    return [np.ascontiguousarray(part, part.dtype.newbyteorder("=")) for part in parts]


def read_table(path: str) -> list[Any]:
    return [column for _, column in pd.read_csv(path).items()]


def read_matrix(path: str) -> list[Any]:
    """A sparse matrix is put in rows, as clua's is."""
    matrix = scipy.io.mmread(path)
    return [matrix.tocsr().data if scipy.sparse.issparse(matrix) else matrix]


def read_hdf5(path: str) -> list[Any]:
    with h5py.File(path) as file:
        return [file["data"][8:12] if path.endswith("slice.h5") else file["data"][()]]


READERS: dict[str, Callable[[str], list[Any]]] = {
    ".npy": lambda path: [np.load(path)],
    ".csv": read_table,
    ".gz": lambda path: [np.load(gzip.open(path))],
    ".tif": lambda path: [tifffile.imread(path)],
    ".fits": read_fits,
    ".fz": read_fits,
    ".h5": read_hdf5,
    ".wav": lambda path: [soundfile.read(path, dtype="float32")[0]],
    ".flac": lambda path: [soundfile.read(path, dtype="float32")[0]],
    ".mtx": read_matrix,
}


def measure(path: str) -> tuple[float, float]:
    """The least seconds that reading takes, and the sum of the numbers."""
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        parts = READERS[os.path.splitext(path)[1]](path)
        times.append(time.perf_counter() - start)
    return min(times), sum(np.asarray(part).sum(dtype=np.float64) for part in parts if part.dtype.kind in "biuf")


if __name__ == "__main__":
    for name in sys.argv[2:] or MAKERS:
        MAKERS[name](os.path.join(sys.argv[1], name))
        print(name, *measure(os.path.join(sys.argv[1], name)))
