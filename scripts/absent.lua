-- Prints docs/absent.md, from cli/absent.lua. scripts/reference runs it.
print [[
# What is absent

The names of NumPy and SciPy that clua lacks, or spells otherwise, and what to use in their place. Such a name is nil,
and when a script uses it, the `clua` program adds the advice below to Lua's error. Here `a` and `b` are arrays, `m` is
a matrix, `A` a sparse one and `rng` a generator. This page is generated from `cli/absent.lua`.

There are no arrays of strings, dates, objects or records (but see [structs](kernels.md#structs)), no masked arrays, and
no column-major layout. No function takes `out` or `where`: write `a:assign(…)` and `cl.where`, which
[fuse](fusion.md). A function has no methods such as `np.add.at` or `np.maximum.accumulate`: those are `cl.add_at` and
`cl.cummax`. NumPy's `repeat` is a keyword in Lua, so it is `rep`. `cl.stats` is clua's counters, and not SciPy's
module. [From PyOpenCL](pyopencl.md) ends with what the OpenCL layer lacks.]]

for _, group in ipairs(dofile "cli/absent.lua") do
  print(("\n## %s\n\n| `%s` | Use |\n|---|---|"):format(group.title, group.prefix))
  for _, row in ipairs(group) do
    print(("| %s | %s |"):format(row[1]:gsub("%S+", "`%0`"), (row[2] or "nothing takes their place"):gsub("|", "\\|")))
  end
end
