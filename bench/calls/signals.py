"""The twins of signals.lua. A file named signal.py would hide Python's own module."""

from typing import Any, Callable

import scipy.signal

Work = Callable[[], Any]


def data(bench: Any, length: int = 0) -> Any:
    size = 1 << (26 if bench.on_gpu else 22)
    return bench.noise((size // length, length) if length else (size,))


def square(bench: Any) -> Any:
    return data(bench, 8192 if bench.on_gpu else 2048)


def rfft(bench: Any, length: int) -> Work:
    x = data(bench, length)
    fft = bench.scipy("fft") if bench.name == "numpy" else bench.xp.fft
    return lambda: fft.rfft(x)


def fftconvolve(bench: Any, signal: Any, x: Any, taps: tuple[int, ...]) -> Work:
    kernel = bench.noise(taps, 2)
    return lambda: signal.fftconvolve(x, kernel, mode="same")


def halves(signal: Any, x: Any) -> Work:
    return lambda: signal.fftconvolve(x[: len(x) // 2], x[len(x) // 2 :])


def sosfilt(bench: Any, signal: Any, x: Any) -> Work:
    sos = bench.xp.asarray(scipy.signal.butter(8, 0.1, output="sos"), dtype="float32")
    return lambda: signal.sosfilt(sos, x)


def on_line(bench: Any, call: Callable[[Any], Any]) -> Work:
    x = data(bench)
    return lambda: call(x)


def find_peaks(bench: Any, signal: Any) -> Work | None:
    """With millions of peaks, CuPy does not end in a quarter of a minute."""
    if bench.name == "cupy":
        return None
    return on_line(bench, lambda x: signal.find_peaks(x, distance=20, prominence=0.5)[0])


def of_signal(prepare: Callable[[Any, Any], Work | None]) -> Callable[[Any], Work | None]:
    """PyTorch has none of these."""
    return lambda bench: None if bench.name == "torch" else prepare(bench, bench.scipy("signal"))


CALLS: dict[str, Callable[..., Work | None]] = {
    **{f"rfft_{n}": lambda bench, n=n: rfft(bench, n) for n in (256, 1000, 1024, 4096, 8192, 16384)},
    "fftconvolve": of_signal(lambda b, s: fftconvolve(b, s, data(b), (1025,))),
    "fftconvolve_image": of_signal(lambda b, s: fftconvolve(b, s, square(b), (65, 65))),
    "fftconvolve_halves": of_signal(lambda b, s: halves(s, data(b))),
    "sosfilt": of_signal(lambda b, s: sosfilt(b, s, data(b))),
    "sosfilt_rows": of_signal(lambda b, s: sosfilt(b, s, square(b))),
    "spectrogram": of_signal(lambda b, s: on_line(b, lambda x: s.spectrogram(x, nperseg=1024)[2])),
    "welch": of_signal(lambda b, s: on_line(b, lambda x: s.welch(x, nperseg=1024)[1])),
    "hilbert": of_signal(lambda b, s: on_line(b, s.hilbert)),
    "find_peaks": of_signal(find_peaks),
}
