"""The Python side of spec/peers_spec.lua: astropy, tifffile, h5py, SciPy and soundfile.

usage: formats.py write FOLDER | check FOLDER

Beside each file NAME lies NAME.npz with what it should load as: the array `value`, or a tree's leaves by their
paths. `write` makes both, and `check` prints each file that its library reads otherwise.
"""

import gzip
import os
import sys
from typing import Any, Iterator

import h5py
import numpy as np
import scipy.io
import scipy.sparse
import soundfile
import tifffile
from astropy.io import fits

INTEGERS = "int8 int16 int32 int64 uint8 uint16 uint32 uint64".split()
REALS = INTEGERS + ["float32", "float64"]
DTYPES = REALS + ["bool", "float16", "complex64", "complex128"]

rng = np.random.default_rng(1)


def sample(shape: tuple[int, ...], dtype: str = "uint16") -> Any:
    if dtype in INTEGERS:
        return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, np.dtype(dtype), endpoint=True)
    values = rng.normal(size=shape)
    return values > 0 if dtype == "bool" else (values * (1 + 2j if "complex" in dtype else 1)).astype(dtype)


def read_hdf5(node: Any) -> Any:
    if isinstance(node, h5py.Group):
        return {name: read_hdf5(member) for name, member in node.items()}
    return np.array(node.asstr()[()], str) if h5py.check_string_dtype(node.dtype) else node[()]


def read_fits(path: str) -> Any:
    with fits.open(path, memmap=False) as units:
        units.verify("exception")
        return next(unit.data for unit in units if unit.data is not None)


def read(path: str) -> Any:
    extension = path.removesuffix(".gz").rsplit(".")[-1]
    if extension in ("fits", "fz"):
        return read_fits(path)
    if extension == "mtx":
        return scipy.io.mmread(path)
    with (gzip.open(path, "rb") if path.endswith(".gz") else open(path, "rb")) as file:
        if extension == "tif":
            return tifffile.imread(file if path.endswith(".gz") else path)
        if extension == "h5":
            return read_hdf5(h5py.File(file))
        if extension == "npz":
            return scipy.sparse.load_npz(file) if "sparse" in os.path.basename(path) else dict(np.load(file))
        return np.load(file) if extension == "npy" else soundfile.read(file, dtype="float32")[0]


def leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, np.ndarray) and value.dtype.names:
        value = {name: value[name] for name in value.dtype.names}
    if isinstance(value, dict):
        for name, member in value.items():
            yield from leaves(member, f"{path}/{name}" if path else name)
        return
    array = value.toarray() if scipy.sparse.issparse(value) else np.asarray(value)
    yield path or "value", np.char.rstrip(array.astype(str)) if array.dtype.kind in "SU" else array


def write_tiff() -> None:
    for dtype in DTYPES:
        tifffile.imwrite(f"{dtype}.tif", sample((2, 5, 11), dtype), byteorder=">" if "6" in dtype else "<")
    stack, colours = sample((3, 2, 5, 20, 37)), sample((2, 20, 37, 3), "uint8")
    tifffile.imwrite("shaped.tif", stack[None, :, :1])
    tifffile.imwrite("pages.tif", stack[0, 0], metadata=None, rowsperstrip=3)
    tifffile.imwrite("one page.tif", stack[0, 0, 0, :1], metadata=None)
    tifffile.imwrite("tiles.tif", stack[0], tile=(16, 16), compression="zlib", predictor=True, bigtiff=True)
    tifffile.imwrite("strips.tif", stack[0], rowsperstrip=7, compression="lzma", byteorder=">")
    tifffile.imwrite("imagej.tif", stack, imagej=True)
    tifffile.imwrite("imagej of times.tif", stack[:, :1, :2], imagej=True, compression="zlib")
    tifffile.imwrite("imagej of colours.tif", colours, imagej=True)
    tifffile.imwrite("imagej with one directory.tif", stack, imagej=True, truncate=True, byteorder=">")
    tifffile.imwrite("ome.tif", stack, ome=True, metadata={"axes": "CTZYX"})
    tifffile.imwrite("ome of colours.tif", colours, ome=True)
    tifffile.imwrite("colours.tif", colours, metadata=None, tile=(16, 32))
    tifffile.imwrite("planes.tif", stack[:, 0, :3], photometric="rgb", planarconfig="separate", metadata=None)
    tifffile.imwrite("palette.tif", colours[0, ..., 0], colormap=sample((3, 256)))
    tifffile.imwrite("inherited.tif", stack[0, 0, 0], description="ImageJ=1.53\nimages=9\nslices=9\n", metadata=None)
    series: dict[str, dict[str, str] | None] = {"thumbnails.tif": None, "two series.tif": {}}
    for name, metadata in series.items():
        with tifffile.TiffWriter(name) as file:
            for pages in stack[0, 0, :1], stack[1, 1, 1, :5, :5], stack[1, 0]:
                file.write(pages, metadata=metadata)


def scaled(dtype: str, **cards: float) -> Any:
    unit = fits.PrimaryHDU(sample((4, 5), dtype))
    unit.data[1, 2] = 7
    unit.header.update(cards)
    return unit


def write_fits() -> None:
    for dtype in REALS:
        fits.writeto(f"{dtype}.fits", sample((2, 3, 7), dtype))
    for dtype in "uint8", "int16", "int32", "float32":
        scaled(dtype, BSCALE=0.37, BZERO=-11.1).writeto(f"scaled {dtype}.fits")
    scaled("int16", BLANK=7).writeto("blank.fits")
    floats = sample((30, 41), "float32")
    floats[3, 4] = np.nan
    for name, image, method in (
        ("rice", sample((2, 9, 41)), "RICE_1"),
        ("gzip", sample((30, 41), "int32"), "GZIP_1"),
        ("hcompress", sample((30, 41), "int16"), "HCOMPRESS_1"),
        ("plio", sample((30, 41), "uint8").astype("int16"), "PLIO_1"),
        ("quantized", floats, "RICE_1"),
    ):
        fits.CompImageHDU(image, compression_type=method).writeto(f"{name}.fz")
    columns = {dtype: sample((700,), dtype) for dtype in DTYPES if dtype not in ("int8", "float16")}
    columns |= {"cells": sample((700, 2, 3), "float32"), "text": np.array(["M 31", "", " Vega"] * 233 + ["x"])}
    records = np.empty(700, [(name, column.dtype, column.shape[1:]) for name, column in columns.items()])
    for name, column in columns.items():
        records[name] = column
    fits.BinTableHDU(records).writeto("table.fits")
    bits = fits.Column("bits", "11X", array=sample((3, 11), "bool"))
    fits.BinTableHDU.from_columns([bits, fits.Column("flux", "E", bscale=2, bzero=1, array=[1, 3, 9.0])]).writeto(
        "bits.fits"
    )
    forms = [("id", "I12", [1, -2]), ("x", "D20.10", [0.5, 1e30]), ("name", "A5", ["a", "b c"])]
    fits.TableHDU.from_columns([fits.Column(*form[:2], array=form[2]) for form in forms]).writeto("ascii.fits")


def write_hdf5() -> None:
    for name, options in ("tree.h5", {}), ("latest.h5", {"libver": "latest", "userblock_size": 1024}):
        with h5py.File(name, "w", **options) as file:
            for dtype in DTYPES:
                file[f"dtypes/{dtype}"] = sample((2, 3), dtype)
            file["swapped"] = sample((4,), "float64").astype(">f8")
            file["scalar"], file["empty"], file["größe"] = 2.5, np.zeros((0, 3)), "naïve"
            file["fixed"], file["lines"] = np.array([[b"ab", b"c"], [b"", b"def"]]), ["one", "", "three"]
            file["records"] = np.array([(1, (2, 3), b"x")] * 2, [("id", "i8"), ("at", "f4", 2), ("tag", "S3")])
            file["soft"], file["hard"] = h5py.SoftLink("/dtypes"), file["swapped"]
            file.create_dataset("a/b/chunks", data=sample((9, 11)), chunks=(4, 4), compression="gzip", shuffle=True)
            file.create_dataset("unwritten", (2, 2), "int32", fillvalue=7)
            file.create_dataset("kinds", data=[2, 0], dtype=h5py.enum_dtype({"a": 0, "b": 2}, "int16"))


def write_sound() -> None:
    sound = rng.uniform(-1, 1, (5000, 2))
    for subtype in "PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE", "ULAW", "IMA_ADPCM":
        soundfile.write(f"{subtype}.wav", sound, 8000, subtype)
    soundfile.write("big-endian.wav", sound[:, 0], 8000, endian="BIG")
    soundfile.write("rf64.wav", sound, 8000, format="RF64")
    soundfile.write("extensible.wav", sound, 8000, format="WAVEX")
    soundfile.write("16.flac", sound[:, 0], 8000)
    soundfile.write("24.flac", sound, 8000, "PCM_24")


def write_matrices() -> None:
    a, z = sample((6, 6), "float64"), sample((4, 4), "complex128")
    for name, matrix in {"general": a[:4], "symmetric": a + a.T, "skew": a - a.T, "hermitian": z + z.conj().T}.items():
        scipy.io.mmwrite(f"{name}.mtx", matrix)
    scipy.io.mmwrite("integers.mtx", sample((2, 3), "int64"))
    np.savez_compressed("text.npz", one="naïve", many=["a", "", "𝛑"], raw=np.array([b"ab", b"c"]), x=a)
    np.savez("text by columns.npz", grid=np.asfortranarray(np.array([["a", "bb", "c"], ["d", "e", "f"]], ">U2")))


def write_sparse() -> None:
    a = sample((6, 6), "float64") * (rng.random((6, 6)) < 0.4)
    for name, matrix in {"general": a[:4], "symmetric": a + a.T, "skew": a - a.T}.items():
        scipy.io.mmwrite(f"sparse {name}.mtx", scipy.sparse.coo_matrix(matrix))
    scipy.io.mmwrite("sparse pattern.mtx", scipy.sparse.coo_matrix(a), field="pattern")
    for layout in "csr", "csc", "coo", "dia":
        scipy.sparse.save_npz(f"sparse {layout}.npz", scipy.sparse.coo_matrix(a[:4]).asformat(layout))
    scipy.sparse.save_npz("sparse bsr.npz", scipy.sparse.bsr_matrix(a[:4], blocksize=(2, 3)))


def write_all() -> None:
    for write in write_tiff, write_fits, write_hdf5, write_sound, write_matrices, write_sparse:
        write()
    for name in "imagej.tif", "table.fits", "tree.h5", "24.flac", "skew.mtx":
        with open(name, "rb") as file:
            content = file.read()
        with open(f"{name}.gz", "wb") as file:
            file.write(gzip.compress(content[:100]) + gzip.compress(content[100:]))
    for name in os.listdir():
        np.savez(f"{name}.npz", **dict(leaves(read(name))))


def is_equal(got: Any, want: Any) -> bool:
    same_dtype = got.dtype.kind == want.dtype.kind == "U" or got.dtype.newbyteorder("=") == want.dtype
    return same_dtype and np.array_equal(got, want, equal_nan=want.dtype.kind == "f")


def check_all() -> None:
    names = [name for name in sorted(os.listdir()) if os.path.exists(f"{name}.npz")]
    for name in names:
        got, want = dict(leaves(read(name))), dict(np.load(f"{name}.npz"))
        if got.keys() != want.keys() or not all(is_equal(got[key], want[key]) for key in want):
            print(f"{name} differs")
    print(f"{len(names)} files")


if __name__ == "__main__":
    os.chdir(sys.argv[2])
    {"write": write_all, "check": check_all}[sys.argv[1]]()
