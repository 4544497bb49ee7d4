"""CuPy's side of bench/docking.lua: the search of examples/lib/fit.lua, step for step.

usage: docking.py PROBLEM.npz
Replaces the file with the results, and prints the median seconds of 7 warm searches, or nothing without CuPy.
The template turns through a texture, the scores are kept by one hand-fused kernel, and no rotation waits for the host.
"""

import statistics
import sys
import time
from typing import Any

try:
    import cupy as cp
    import numpy as np
    from cupy.cuda import runtime, texture
except ImportError:
    sys.exit()

TURN = r"""
__device__ float3 cross(float4 a, float3 b) {
    return make_float3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

extern "C" __global__ void turn(float *density, float *mask, cudaTextureObject_t both, int side,
                                float cx, float cy, float cz, float qx, float qy, float qz, float qw) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= side * side * side) return;
    const float4 q = make_float4(qx, qy, qz, qw);
    const float3 to = make_float3(i % side - side / 2, i / side % side - side / 2, i / side / side - side / 2);
    const float3 a = cross(q, to);
    const float3 b = cross(q, make_float3(a.x - qw * to.x, a.y - qw * to.y, a.z - qw * to.z));
    const float2 texel = tex3D<float2>(both, cx + (to.x + 2 * b.x) + 0.5f, cy + (to.y + 2 * b.y) + 0.5f,
                                       cz + (to.z + 2 * b.z) + 0.5f);
    density[i] = texel.x;
    mask[i] = texel.y;
}"""

turn = cp.RawKernel(TURN, "turn")
keep_best = cp.ElementwiseKernel(
    "float32 product, float32 mean, float32 square, int32 k",
    "float32 best, int32 which",
    """const float score = product * rsqrtf(fmaxf(square - mean * mean, 1e-3f));
    if (score > best) { best = score; which = k; }""",
    "keep_best",
)


def make_texture(density: Any, mask: Any) -> Any:
    depth, height, width = density.shape
    channels = texture.ChannelFormatDescriptor(32, 32, 0, 0, runtime.cudaChannelFormatKindFloat)
    array = texture.CUDAarray(channels, width, height, depth)
    array.copy_from(np.ascontiguousarray(np.stack([density, mask], -1), np.float32).reshape(depth, height, 2 * width))
    sampler = texture.TextureDescriptor(
        (runtime.cudaAddressModeBorder,) * 3, runtime.cudaFilterModeLinear, runtime.cudaReadModeElementType
    )
    return texture.TextureObject(texture.ResourceDescriptor(runtime.cudaResourceTypeArray, cuArr=array), sampler)


def search(volume: Any, image: Any, centre: Any, side: int, rotations: Any) -> tuple[Any, Any]:
    def forward(a: Any) -> Any:
        return cp.fft.rfftn(a, volume.shape, (0, 1, 2))

    def back(a: Any) -> Any:
        return cp.fft.irfftn(a, volume.shape, (0, 1, 2))

    standard = cp.roll((volume - volume.mean()) / volume.std(), (side // 2,) * 3, (0, 1, 2))
    values, squares = forward(standard), forward(standard * standard)
    best, which = cp.full(volume.shape, -1, np.float32), cp.ones(volume.shape, np.int32)
    density, mask = cp.empty((side,) * 3, np.float32), cp.empty((side,) * 3, np.float32)
    for k, rotation in enumerate(rotations, 1):
        turn(((side**3 + 255) // 256,), (256,), (density, mask, image, np.int32(side), *centre, *rotation))
        weight = mask / mask.sum()
        centred = density - (weight * density).sum()
        weighted = weight * centred
        probe = forward(weighted / cp.sqrt((weighted * centred).sum())).conj()
        window = forward(weight).conj()
        keep_best(back(probe * values), back(window * values), back(window * squares), np.int32(k), best, which)
    return best, which


def main(path: str) -> None:
    with np.load(path) as file:
        problem = dict(file)
    volume, image = cp.asarray(problem["map"]), make_texture(problem["density"], problem["mask"])
    centre, rotations = problem["centre"].astype(np.float32), problem["rotations"].astype(np.float32)
    times = []
    for _ in range(8):
        start = time.perf_counter()
        best, which = search(volume, image, centre, int(problem["side"][0]), rotations)
        cp.cuda.Device().synchronize()
        times.append(time.perf_counter() - start)
    np.savez(path, best=best.get(), which=which.get())
    print(statistics.median(times[1:]))


if __name__ == "__main__":
    main(sys.argv[1])
