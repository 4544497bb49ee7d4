"""The twins of analysis.lua."""

import math
from typing import Any

from library import Draw, Library, Setup


def monte_carlo(lib: Library, n: int, draw: Draw) -> Setup:
    trend, swing = (0.03 - 0.2 * 0.2 / 2) / 252, 0.2 / math.sqrt(252)

    def worth(prices: Any) -> Any:
        return lib.at_least(prices - 100, 0).mean(axis=0, keepdims=True) * math.exp(-0.03)

    def step(surprises: Any) -> tuple:
        prices = lib.xp.exp((surprises * swing + trend).cumsum(1)) * 100
        return worth(prices.mean(axis=1)), worth(prices[:, 251])

    return step, [draw((n, 252), -math.sqrt(3), math.sqrt(3))], []


def azimuthal_integration(lib: Library, n: int, draw: Draw) -> Setup:
    def step(pixels: Any, offsets: Any) -> tuple:
        squares = offsets * offsets
        bins = lib.to_index(lib.xp.sqrt(squares.reshape(n, 1) + squares) / 3).reshape(-1)
        light = lib.tally(bins, pixels.reshape(-1), n // 4)
        return (light / lib.at_least(lib.tally(bins, None, n // 4), 1),)

    return step, [draw((n, n), 0, 3)], [lib.array(range(n)) - (n - 1) / 2]


def richardson_lucy(lib: Library, n: int, draw: Draw) -> Setup:
    xp = lib.xp

    def convolved(image: Any, spectrum: Any) -> Any:
        return xp.fft.irfft2(spectrum * xp.fft.rfft2(image), s=(n, n))

    def step(guess: Any, photo: Any, response: Any) -> tuple:
        shortfall = photo / (convolved(guess, response) + 1e-6)
        return (guess * convolved(shortfall, response.conj()),)

    offsets = lib.array(range(n)) - 4
    bell = xp.exp(offsets * offsets * -0.25)
    spot = bell.reshape(n, 1) * bell
    response = xp.fft.rfft2(spot / spot.sum())
    return step, [lib.full((n, n), 1)], [convolved(xp.exp(draw((n, n), 0, 6)), response), response]


def standardise(lib: Library, n: int, draw: Draw) -> Setup:
    def step(records: Any) -> tuple:
        scores = (records - records.mean(axis=0, keepdims=True)) / lib.column_std(records)
        return scores, lib.xp.amin(scores, 0), lib.xp.amax(scores, 0), lib.xp.abs(scores).mean(axis=0)

    return step, [lib.xp.exp(draw((n, 64), 0, 1) * draw((64,), 1, 3))], []


def covariance(lib: Library, n: int, draw: Draw) -> Setup:
    def step(records: Any) -> tuple:
        deviations = records - records.mean(axis=0, keepdims=True)
        moments = deviations.T @ deviations / (n - 1)
        spreads = lib.xp.sqrt(moments.diagonal())
        return moments, moments / (spreads * spreads.reshape(128, 1))

    return step, [draw((n, 1), 0, 1) * draw((128,), -1, 1) + draw((n, 128), 0, 1)], []
