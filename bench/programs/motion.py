"""The twins of motion.lua."""

from typing import Any

from library import Draw, Library, Setup


def nbody(lib: Library, n: int, draw: Draw) -> Setup:
    def step(places: Any, speeds: Any, masses: Any) -> tuple:
        towards = places.reshape(1, n, 3) - places.reshape(n, 1, 3)
        squared = (towards * towards).sum(axis=2) + 0.01
        strength = masses / (lib.xp.sqrt(squared) * squared)
        new_speeds = speeds + (towards * strength.reshape(n, n, 1)).sum(axis=1) * 0.01
        return places + new_speeds * 0.01, new_speeds

    fixed = [draw((n,), 0.5 / n, 1.5 / n)]
    return step, [draw((n, 3), -1, 1), lib.full((n, 3), 0)], fixed


def mandelbrot(lib: Library, n: int, draw: Draw) -> Setup:
    def step(re: Any, im: Any, age: Any, c_re: Any, c_im: Any) -> tuple:
        bound, where = re * re + im * im <= 4, lib.xp.where
        return where(bound, re * re - im * im + c_re, re), where(bound, re * im * 2 + c_im, im), age + bound

    ticks = lib.array(range(n)) * (2.5 / n)
    return step, [lib.full((n, n), 0) for _ in range(3)], [ticks - 2, ticks.reshape(n, 1) - 1.25]


def ode_ensemble(lib: Library, n: int, draw: Draw) -> Setup:
    h = 0.005

    def slope(p: tuple, rayleigh: Any) -> tuple:
        return (p[1] - p[0]) * 10, p[0] * (rayleigh - p[2]) - p[1], p[0] * p[1] - p[2] * (8 / 3)

    def ahead(p: tuple, rate: Any, time: float) -> tuple:
        return p[0] + rate[0] * time, p[1] + rate[1] * time, p[2] + rate[2] * time

    def step(x: Any, y: Any, z: Any, rayleigh: Any) -> tuple:
        p = x, y, z
        a = slope(p, rayleigh)
        b = slope(ahead(p, a, h / 2), rayleigh)
        c = slope(ahead(p, b, h / 2), rayleigh)
        d = slope(ahead(p, c, h), rayleigh)
        return ahead(p, [a[k] + (b[k] + c[k]) * 2 + d[k] for k in range(3)], h / 6)

    fixed = [draw((n,), 20, 36)]
    return step, [draw((n,), -10, 10), draw((n,), -10, 10), draw((n,), 0, 30)], fixed
