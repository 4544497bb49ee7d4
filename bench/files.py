"""The Python libraries' side of bench/files.lua.

usage: files.py make PATH | load PATH
"""

import gzip
import os
import sys
import time
from typing import Any, Callable

import h5py
import numpy as np
import scipy.io
import soundfile
import tifffile
from astropy.io import fits

rng = np.random.default_rng(1)


def frames(count: int, side: int = 2048) -> Any:
    """Noise of 8 bits in 16, which compresses as a camera's frames do."""
    return rng.integers(1000, 1256, (count, side, side), np.uint16)


def make_table(path: str, digits: str) -> None:
    np.savetxt(path, rng.normal(size=(1_000_000, 5)) * 100, digits, ",", header="a,b,c,d,e")


def make_catalogue(path: str) -> None:
    forms = {"id": "K", "ra": "D", "dec": "D", "flux": "E", "flags": "I"}
    columns = [fits.Column(name, form, array=rng.integers(0, 999, 4_000_000)) for name, form in forms.items()]
    fits.BinTableHDU.from_columns(columns).writeto(path)


def make_hdf5(path: str, data: Any, **options: Any) -> None:
    with h5py.File(path, "w") as file:
        file.create_dataset("data", data=data, **options)


def make_gzip(path: str) -> None:
    with gzip.open(path, "wb", 1) as file:
        np.save(file, frames(4))


def make_sound(path: str) -> None:
    soundfile.write(path, rng.integers(-999, 999, (2**24, 2), np.int16), 44100)


MAKERS: dict[str, Callable[[str], Any]] = {
    "large.npy": lambda path: np.save(path, rng.random(2**28, dtype=np.float32)),
    "short.csv": lambda path: make_table(path, "%.4f"),
    "long.csv": lambda path: make_table(path, "%.18e"),
    "frames.npy.gz": make_gzip,
    "frames.tif": lambda path: tifffile.imwrite(path, frames(32)),
    "pages.tif": lambda path: tifffile.imwrite(path, frames(10_000, 64), metadata=None),
    "deflate.tif": lambda path: tifffile.imwrite(path, frames(6), compression="zlib", compressionargs={"level": 1}),
    "floats.fits": lambda path: fits.writeto(path, rng.random((8192, 8192), dtype=np.float32)),
    "frames.fits": lambda path: fits.writeto(path, frames(32)),
    "rice.fz": lambda path: fits.CompImageHDU(frames(1, 6144)[0]).writeto(path),
    "gzip.fz": lambda path: fits.CompImageHDU(frames(1, 4096)[0], compression_type="GZIP_2").writeto(path),
    "catalogue.fits": make_catalogue,
    "frames.h5": lambda path: make_hdf5(path, frames(32)),
    "chunks.h5": lambda path: make_hdf5(path, frames(6), chunks=(1, 256, 256), compression=1, shuffle=True),
    "sound.wav": make_sound,
    "sound.flac": make_sound,
    "dense.mtx": lambda path: scipy.io.mmwrite(path, rng.random((1000, 1000))),
}


def read_fits(path: str) -> list[Any]:
    """A table's columns are taken apart, as they must be to upload them."""
    data = fits.getdata(path, memmap=False)
    return [np.ascontiguousarray(data[name]) for name in data.names] if data.dtype.names else [data]


READERS: dict[str, Callable[[str], list[Any]]] = {
    ".npy": lambda path: [np.load(path)],
    ".csv": lambda path: [np.loadtxt(path, delimiter=",")],
    ".gz": lambda path: [np.load(gzip.open(path))],
    ".tif": lambda path: [tifffile.imread(path)],
    ".fits": read_fits,
    ".fz": read_fits,
    ".h5": lambda path: [h5py.File(path)["data"][()]],
    ".wav": lambda path: [soundfile.read(path, dtype="float32")[0]],
    ".flac": lambda path: [soundfile.read(path, dtype="float32")[0]],
    ".mtx": lambda path: [scipy.io.mmread(path)],
}


def peak_bytes() -> int:
    with open("/proc/self/status") as status:
        return next(1024 * int(line.split()[1]) for line in status if line.startswith("VmHWM:"))


def load(path: str) -> None:
    """Prints the seconds, the growth of the process, the sum of the elements, and their bytes."""
    before, start = peak_bytes(), time.perf_counter()
    arrays = READERS[os.path.splitext(path)[1]](path)
    seconds, growth = time.perf_counter() - start, peak_bytes() - before
    print(seconds, growth, sum(a.sum(dtype=np.float64) for a in arrays), sum(a.nbytes for a in arrays))


def make(path: str) -> None:
    MAKERS[os.path.basename(path)](path)


if __name__ == "__main__":
    {"make": make, "load": load}[sys.argv[1]](sys.argv[2])
