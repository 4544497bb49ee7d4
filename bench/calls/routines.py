"""The twins of routines.lua."""

from functools import partial
from typing import Any, Callable

Twin = Callable[[Any], Any]


def of_matrix(f: Callable[..., Any], in_torch: Callable[..., Any] | None = None) -> Twin:
    def prepare(bench: Any) -> Any:
        work = in_torch if bench.name == "torch" else f
        m = bench.noise((1 << 14 if bench.on_gpu else 1 << 10, 4096))
        return None if work is None else partial(work, bench, m)

    return prepare


def of_any_matrix(f: Callable[..., Any]) -> Twin:
    return of_matrix(f, f)


def of_generator(distribution: str, *parameters: float, **options: str) -> Twin:
    def prepare(bench: Any) -> Any:
        if bench.name == "torch":
            return None
        draw = getattr(bench.xp.random.default_rng(1), distribution)
        return lambda: draw(*parameters, size=1 << 26 if bench.on_gpu else 1 << 23, **options)

    return prepare


def einsum(bench: Any, *arguments: Any) -> Any:
    return bench.xp.einsum(*arguments, **({} if bench.name == "torch" else {"optimize": True}))


CALLS = {
    "std": of_any_matrix(lambda b, m: m.std()),
    "std_rows": of_any_matrix(lambda b, m: m.std(1)),
    "std_columns": of_matrix(lambda b, m: m.std(0), lambda b, m: m.std(0, correction=0)),
    "nanstd_rows": of_matrix(lambda b, m: b.xp.nanstd(m, 1)),
    "softmax": of_matrix(lambda b, m: b.scipy("special").softmax(m, 1), lambda b, m: m.softmax(1)),
    "logsumexp": of_matrix(lambda b, m: b.scipy("special").logsumexp(m, 1), lambda b, m: m.logsumexp(1)),
    "nanmedian_rows": of_matrix(lambda b, m: b.xp.nanmedian(m, 1)),
    "gradient": of_any_matrix(lambda b, m: tuple(b.xp.gradient(m))),
    "trapezoid": of_any_matrix(lambda b, m: b.xp.trapezoid(m)),
    "unwrap": of_matrix(lambda b, m: b.xp.unwrap(m * 6)),
    "interp": of_matrix(lambda b, m: b.xp.interp(m, b.xp.linspace(0, 1, 4096, dtype="float32"), m[0])),
    "cov": of_matrix(lambda b, m: b.xp.cov(m.reshape(-1, 64).T, dtype="float32"), lambda b, m: m.view(-1, 64).T.cov()),
    "einsum_dots": of_any_matrix(lambda b, m: b.xp.einsum("ij,ij->i", m, m)),
    "einsum_chain": of_any_matrix(lambda b, m: einsum(b, "ij,kj,k->i", m, m, m[:, 0])),
    "kron": of_any_matrix(lambda b, m: b.xp.kron(m[: len(m) // 16, :256], m[:16, :16])),
    "cross": of_any_matrix(lambda b, m: b.xp.cross(*m[: len(m) // 4 * 3].reshape(2, -1, 3))),
    "exponential": of_generator("standard_exponential", dtype="float32"),
    "gamma": of_generator("standard_gamma", 2.5, dtype="float32"),
    "poisson_small": of_generator("poisson", 3.5),
    "poisson_large": of_generator("poisson", 200),
    "binomial": of_generator("binomial", 100, 0.3),
}
