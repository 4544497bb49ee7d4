"""The twins of learning.lua."""

from typing import Any

from library import Draw, Library, Setup


def probabilities(lib: Library, scores: Any) -> Any:
    odds = lib.xp.exp(scores - lib.xp.amax(scores, axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def indicators(lib: Library, choices: Any, columns: Any) -> Any:
    return lib.to_float(choices.reshape(-1, 1) == columns)


def layer_norm(lib: Library, n: int, draw: Draw) -> Setup:
    def step(rows: Any, scale: Any, shift: Any) -> tuple:
        deviation = rows - rows.mean(axis=-1, keepdims=True)
        variance = (deviation * deviation).mean(axis=-1, keepdims=True)
        h = deviation / lib.xp.sqrt(variance + 1e-5) * scale + shift
        return (h * 0.5 * (lib.xp.tanh((h + h * h * h * 0.044715) * 0.7978846) + 1),)

    fixed = [draw((1024,), 0.5, 1.5), draw((1024,), -0.1, 0.1)]
    return step, [draw((n, 1024), -1, 1)], fixed


def cross_entropy(lib: Library, n: int, draw: Draw) -> Setup:
    def step(scores: Any, truth: Any) -> tuple:
        lowered = scores - lib.xp.amax(scores, axis=-1, keepdims=True)
        log_chances = lowered - lib.xp.log(lib.xp.exp(lowered).sum(axis=-1, keepdims=True))
        return (-lib.take_along_rows(log_chances, truth).mean(axis=0, keepdims=True),)

    fixed = [lib.to_index(draw((n, 1), 0, 31999))]
    return step, [draw((n, 32000), 0, 8)], fixed


def kmeans(lib: Library, n: int, draw: Draw) -> Setup:
    def step(means: Any, samples: Any, clusters: Any) -> tuple:
        gaps = samples.reshape(n, 1, 16) - means
        owned = indicators(lib, (gaps * gaps).sum(axis=2).argmin(axis=1), clusters)
        return (owned.T @ samples / lib.at_least(owned.sum(axis=0), 1).reshape(32, 1),)

    fixed = [draw((n, 16), -1, 1), lib.to_index(lib.array(range(32)))]
    return step, [draw((32, 16), -1, 1)], fixed


def attention(lib: Library, n: int, draw: Draw) -> Setup:
    def step(queries: Any, keys: Any, values: Any) -> tuple:
        scores = queries @ lib.xp.moveaxis(keys, 1, 2) / 64**0.5
        return (probabilities(lib, scores) @ values,)

    return step, [draw((16, n, 64), -3, 3), draw((16, n, 64), -3, 3), draw((16, n, 64), -1, 1)], []


def mlp(lib: Library, n: int, draw: Draw) -> Setup:
    def step(inner: Any, inner_bias: Any, outer: Any, outer_bias: Any, batch: Any, wanted: Any) -> tuple:
        active = lib.at_least(batch @ inner + inner_bias, 0)
        miss = (probabilities(lib, active @ outer + outer_bias) - wanted) / n
        blame = miss @ outer.T * (active > 0)
        return (inner - batch.T @ blame * 0.1, inner_bias - blame.sum(axis=0) * 0.1,
                outer - active.T @ miss * 0.1, outer_bias - miss.sum(axis=0) * 0.1)

    batch = draw((n, 512), -1, 1)
    wanted = indicators(lib, batch[:, :16].argmax(axis=1), lib.to_index(lib.array(range(16))))
    start = [draw((512, 1024), -0.1, 0.1), lib.full((1024,), 0), draw((1024, 16), -0.05, 0.05), lib.full((16,), 0)]
    return step, start, [batch, wanted]
