"""The twins of sparse.lua."""

from typing import Any, Callable

Maker = Callable[[Any], Any]


def laplacian(bench: Any, dtype: str) -> Any:
    sparse, side = bench.scipy("sparse"), 1414 if bench.on_gpu else 447
    line = sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(side, side), format="csr", dtype=dtype)
    eye = sparse.eye(side, dtype=dtype, format="csr")
    return sparse.kron(line, eye, format="csr") + sparse.kron(eye, line, format="csr")


def indices(bench: Any, fractions: Any, count: int) -> Any:
    return bench.cast(bench.cast(fractions, "float64") * count, "int64")


def graph(bench: Any) -> Any:
    nodes = 1000000 if bench.on_gpu else 100000
    square = bench.noise((10 * nodes,), 1).astype("float64") ** 2
    rows = indices(bench, square * square, nodes) * 7919 % nodes
    columns = indices(bench, bench.noise((10 * nodes,), 2), nodes)
    return bench.scipy("sparse").csr_matrix((bench.noise((10 * nodes,), 3), (rows, columns)), shape=(nodes, nodes))


def one_dense_row(bench: Any) -> Any:
    sparse, n = bench.scipy("sparse"), 5000000 if bench.on_gpu else 500000
    columns = bench.xp.arange(n)
    row = sparse.csr_matrix((bench.noise((n,)), (columns * 0, columns)), shape=(n, n))
    return row + sparse.eye(n, dtype="float32", format="csr")


def product(matrix: Maker, *width: int) -> Maker:
    def make(bench: Any) -> Any:
        if bench.name == "torch":
            return None
        a = matrix(bench)
        x = bench.noise((a.shape[0], *width), 4).astype(a.dtype)
        return lambda: a @ x

    return make


def solver(name: str, on_scipy: int, on_cupy: int) -> Maker:
    """For gmres, SciPy's maxiter counts cycles and CuPy's counts steps."""

    def make(bench: Any) -> Any:
        if bench.name == "torch":
            return None
        a, solve = laplacian(bench, "float64"), getattr(bench.scipy("sparse.linalg"), name)
        b = bench.noise((a.shape[0],)).astype("float64")
        return lambda: solve(a, b, maxiter=on_cupy if bench.name == "cupy" else on_scipy)[0]

    return make


def add_at(length: int) -> Maker:
    def make(bench: Any) -> Any:
        count = 1 << 25 if bench.on_gpu else 1 << 22
        a, values = bench.noise((length,)) * 0, bench.noise((count,), 2)
        index = indices(bench, bench.noise((count,)), length)

        def work() -> Any:
            if bench.name == "torch":
                return a.index_add_(0, index, values)
            bench.xp.add.at(a, index, values)
            return a

        return work

    return make


CALLS = {
    "laplacian": product(lambda bench: laplacian(bench, "float32")),
    "laplacian_float64": product(lambda bench: laplacian(bench, "float64")),
    "power_law": product(graph),
    "one_dense_row": product(one_dense_row),
    "power_law_4_columns": product(graph, 4),
    "power_law_64_columns": product(graph, 64),
    "cg_100_steps": solver("cg", 100, 100),
    "gmres_20_steps": solver("gmres", 1, 20),
    **{f"add_at_{length}": add_at(length) for length in (1000, 1 << 16, 1 << 20, 1 << 24)},
}
