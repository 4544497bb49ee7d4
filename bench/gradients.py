"""The JAX twin of gradients.lua.

usage: gradients.py NAME N
Prints the median seconds, the bytes of the arguments, results and temporaries, the value, and each gradient's norm.
"""

import math
import sys
from typing import Any, Callable

import jax
import jax.numpy as jnp

import peers

Case = tuple[Callable[..., Any], list[Any], tuple[int, ...]]


def pattern(shape: tuple[int, ...], stride: int) -> Any:
    return jnp.arange(math.prod(shape), dtype=jnp.int32).reshape(shape) % 1021 * stride % 1021 / 1021


def layer_norm(n: int) -> Case:
    def loss(rows: Any, scale: Any, shift: Any, wanted: Any) -> Any:
        deviation = rows - rows.mean(-1, keepdims=True)
        miss = deviation / jnp.sqrt((deviation * deviation).mean(-1, keepdims=True) + 1e-5) * scale + shift - wanted
        return (miss * miss).mean()

    return loss, [pattern((n, 1024), 37), pattern((1024,), 5), pattern((1024,), 11), pattern((n, 1024), 101)], (0, 1, 2)


def cross_entropy(n: int) -> Case:
    def loss(scores: Any, truth: Any) -> Any:
        lowered = scores * 8 - (scores * 8).max(-1, keepdims=True)
        return -jnp.take_along_axis(lowered - jnp.log(jnp.exp(lowered).sum(-1, keepdims=True)), truth, 1).mean()

    return loss, [pattern((n, 32000), 37), jnp.arange(n).reshape(n, 1) * 7 % 32000], (0,)


def wave(n: int) -> Case:
    def loss(speed: Any, start: Any, seen: Any) -> Any:
        before, now = start, start
        for _ in range(20):
            curvature = jnp.roll(now, 1, 0) + jnp.roll(now, -1, 0) + jnp.roll(now, 1, 1) + jnp.roll(now, -1, 1) - now * 4
            before, now = now, now * 2 - before + speed * speed * 0.2 * curvature
        return ((now - seen) * (now - seen)).mean()

    return loss, [pattern((n, n), 37), pattern((n, n), 101), pattern((n, n), 11)], (0,)


def main(name: str, n: str) -> None:
    loss, arguments, argnums = {"layer_norm": layer_norm, "cross_entropy": cross_entropy, "wave": wave}[name](int(n))
    compiled = jax.jit(jax.value_and_grad(loss, argnums)).lower(*arguments).compile()
    memory = compiled.memory_analysis()
    print(peers.seconds(peers.jax_peer(1), compiled, arguments, 1))
    print(memory.argument_size_in_bytes + memory.output_size_in_bytes + memory.temp_size_in_bytes)
    value, gradients = compiled(*arguments)
    print(float(value), *(float(jnp.linalg.norm(gradient)) for gradient in gradients))


if __name__ == "__main__":
    main(*sys.argv[1:])
