"""The twins of grids.lua."""

from typing import Any

import numpy as np

from library import Draw, Library, Setup

WHOLE, INNER, BACK, FORTH, EARLY, LATE = np.s_[:, 1:-1, :-2, 2:, :-1, 1:]


def jacobi2d(lib: Library, n: int, draw: Draw) -> Setup:
    def smoothed(u: Any) -> Any:
        return (u[INNER, INNER] + u[INNER, BACK] + u[INNER, FORTH] + u[BACK, INNER] + u[FORTH, INNER]) * 0.2

    def step(even: Any, odd: Any) -> tuple:
        odd = lib.store(odd, (INNER, INNER), smoothed(even))
        even = lib.store(even, (INNER, INNER), smoothed(odd))
        return even, odd

    return step, [draw((n, n), -1, 1), lib.full((n, n), 0)], []


def heat3d(lib: Library, n: int, draw: Draw) -> Setup:
    core = INNER, INNER, INNER

    def step(u: Any) -> tuple:
        neighbours = (u[INNER, INNER, BACK] + u[INNER, INNER, FORTH] + u[INNER, BACK, INNER]
                      + u[INNER, FORTH, INNER] + u[BACK, INNER, INNER] + u[FORTH, INNER, INNER])
        return (lib.increase(u, core, (neighbours - u[core] * 6) * 0.1),)

    return step, [draw((n, n, n), -1, 1)], []


def fdtd2d(lib: Library, n: int, draw: Draw) -> Setup:
    cells = EARLY, EARLY

    def step(e1: Any, e2: Any, h: Any) -> tuple:
        e1 = lib.increase(e1, (LATE,), (h[LATE] - h[EARLY]) * 0.5)
        e2 = lib.increase(e2, (WHOLE, LATE), (h[:, EARLY] - h[:, LATE]) * 0.5)
        h = lib.increase(h, cells, (e1[LATE, EARLY] - e1[cells] + e2[cells] - e2[EARLY, LATE]) * 0.5)
        return e1, e2, h

    return step, [lib.full((n, n), 0), lib.full((n, n), 0), draw((n, n), -1, 1)], []


def horizontal_diffusion(lib: Library, n: int, draw: Draw) -> Setup:
    core = np.s_[:, 2:-2, 2:-2]

    def flux(curvature: Any, level: Any, source: tuple, to: tuple) -> Any:
        raw = curvature[source] - curvature[to]
        return lib.xp.where(raw * (level[to] - level[source]) > 0, 0.0, raw)

    def step(u: Any, rate: Any) -> tuple:
        level = u[:, INNER, INNER]
        curvature = level * 4 - (u[:, INNER, BACK] + u[:, INNER, FORTH] + u[:, BACK, INNER] + u[:, FORTH, INNER])
        down = flux(curvature, level, (WHOLE, EARLY, INNER), (WHOLE, LATE, INNER))
        across = flux(curvature, level, (WHOLE, INNER, EARLY), (WHOLE, INNER, LATE))
        outflow = down[:, LATE] - down[:, EARLY] + across[:, :, LATE] - across[:, :, EARLY]
        return (lib.store(u, core, u[core] - outflow * rate),)

    fixed = [draw((64, n - 4, n - 4), 0, 0.02)]
    return step, [draw((64, n, n), -1, 1)], fixed


def gray_scott(lib: Library, n: int, draw: Draw) -> Setup:
    roll = lib.xp.roll

    def spread(c: Any) -> Any:
        return roll(c, -1, 1) + roll(c, 1, 1) + roll(c, -1, 0) + roll(c, 1, 0) - c * 4

    def step(food: Any, eater: Any) -> tuple:
        eaten = food * eater * eater
        return (food + spread(food) * 0.16 - eaten + (1 - food) * 0.035,
                eater + spread(eater) * 0.08 + eaten - eater * 0.095)

    return step, [draw((n, n), 0.5, 1), draw((n, n), 0, 0.4)], []


def lattice_boltzmann(lib: Library, n: int, draw: Draw) -> Setup:
    moves = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1)]

    def step(populations: Any, down: Any, across: Any, share: Any) -> tuple:
        density = populations.sum(axis=0)
        v, u = (populations * down).sum(axis=0) / density, (populations * across).sum(axis=0) / density
        along = (down * v + across * u) * 3
        settled = share * density * (along + 1 + along * along * 0.5 - (u * u + v * v) * 1.5)
        relaxed = populations + (settled - populations) * 1.2
        return (lib.xp.stack([lib.xp.roll(relaxed[k], move, (0, 1)) for k, move in enumerate(moves)]),)

    weights = [4 / 9 / 4 ** (abs(i) + abs(j)) for i, j in moves]
    fixed = [lib.array(column).reshape(9, 1, 1) for column in (*zip(*moves), weights)]
    return step, [draw((9, n, n), 0.5, 1.5) * fixed[-1]], fixed


def conjugate_gradient(lib: Library, n: int, draw: Draw) -> Setup:
    def inner(a: Any, b: Any) -> Any:
        return (a * b).sum(axis=(0, 1), keepdims=True)

    def step(solution: Any, residual: Any, direction: Any, energy: Any) -> tuple:
        framed = lib.frame(direction)
        image = direction * 4 - (framed[INNER, BACK] + framed[INNER, FORTH]
                                 + framed[BACK, INNER] + framed[FORTH, INNER])
        stride = energy / inner(direction, image)
        left = residual - image * stride
        energy_left = inner(left, left)
        return solution + direction * stride, left, left + direction * (energy_left / energy), energy_left

    source = draw((n, n), -1, 1)
    return step, [lib.full((n, n), 0), source, lib.copy(source), inner(source, source)], []
