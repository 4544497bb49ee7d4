-- Files between clua and the fields' own Python libraries, both ways. spec/peers/formats.py is their side.
local cl = require "clua"
local lfs = require "lfs"
local support = require "spec.support"
local scratch = require "spec.scratch"
local sample = support.sample

local PYTHON = "/usr/bin/python3" -- the one that has Debian's packages
local REALS = "int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64"
local DTYPES = REALS .. " bool float16 complex64 complex128"

local function python(...)
  local words = {PYTHON}
  for k, word in ipairs {...} do words[k + 1] = support.quote(word) end
  local output, status = support.shell("env -u LD_PRELOAD " .. table.concat(words, " "))
  assert.equal(0, status, output)
  return output
end

local function is_sparse(value)
  return type(value) == "table" and value.todense ~= nil
end

-- A tree's arrays and text by their paths.
local function leaves(value, path, found)
  found = found or {}
  if is_sparse(value) then value = value:todense() end
  if type(value) == "table" and #value == 0 then
    for name, member in pairs(value) do leaves(member, path and path .. "/" .. name or name, found) end
  else
    found[path or "value"] = value
  end
  return found
end

-- NaN has many bit patterns, so floats are spelt out.
local function comparable(arrays)
  local function spell(value)
    if type(value) ~= "table" then return math.type(value) == "float" and ("%q"):format(value) or tostring(value) end
    for k, entry in ipairs(value) do value[k] = spell(entry) end
    return table.concat(value, " ")
  end
  for name, a in pairs(arrays) do
    if type(a) == "userdata" then arrays[name] = {a.dtype, a.shape, spell(a:totable())} end
  end
  return arrays
end

describe("what the Python libraries write", function()
  local files = scratch.folder()
  setup(function() python("spec/peers/formats.py", "write", files:path "") end)

  local function loads_all(pattern, least, load)
    local count = 0
    for name in lfs.dir(files:path "") do
      if name:find(pattern) and lfs.attributes(files:path(name .. ".npz")) then
        local got = (load or cl.load)(files:path(name))
        assert.same(comparable(cl.load(files:path(name .. ".npz"))), comparable(leaves(got)), name)
        count = count + 1
      end
    end
    assert.is_true(count >= least, count)
  end

  it("loads as tifffile reads it", function() loads_all("%.tif$", 30) end)
  it("loads as astropy reads it", function() loads_all("%.fits$", 18) end)
  it("loads from compressed tiles as astropy reads it", function() loads_all("%.fz$", 5) end)
  it("loads as h5py reads it", function() loads_all("%.h5$", 2) end)
  it("loads as soundfile reads WAV", function() loads_all("%.wav$", 11) end)
  it("loads as soundfile reads FLAC", function() loads_all("%.flac$", 2) end)
  it("loads as NumPy reads text", function() loads_all("^text.*%.npz$", 2) end)
  it("loads from gzip files of several members", function() loads_all("%.gz$", 5) end)
  it("loads as SciPy reads Matrix Market", function() loads_all("%.mtx$", 9) end)
  it("loads as SciPy reads its .npz", function() loads_all("^sparse.*%.npz$", 5, cl.sparse.load) end)
end)

describe("what clua saves", function()
  -- `cases` calls its argument with a name, a value, and what that should be read as if not as itself.
  local function opens(cases)
    local folder <close>, count = support.folder(), 0
    cases(function(name, value, expected)
      cl.save(folder.path .. "/" .. name, value)
      cl.save(folder.path .. "/" .. name .. ".npz", leaves(expected or value))
      assert.same(comparable(leaves(expected or value)), comparable(leaves(
        (is_sparse(value) and cl.sparse.load or cl.load)(folder.path .. "/" .. name))), name)
      count = count + 1
    end)
    assert.equal(count .. " files\n", python("spec/peers/formats.py", "check", folder.path))
  end

  it("opens with equal values", function()
    opens(function(save)
      local tree, columns = {text = {one = "naïve", many = {{"a", ""}, {"π", "bc"}}}, empty = cl.empty {0, 2}}, {}
      for dtype in DTYPES:gmatch "%S+" do
        save(dtype .. ".tif", sample({2, 5, 11}, dtype))
        tree[dtype] = sample({2, 3}, dtype)
        if dtype ~= "float16" and dtype ~= "int8" then columns[dtype] = sample(3, dtype) end
      end
      for dtype in REALS:gmatch "%S+" do
        save(dtype .. ".fits", sample({2, 3, 7}, dtype))
        if dtype ~= "int8" then save(dtype .. ".fz", sample({2, 3, 7}, dtype)) end -- which astropy makes floats
      end
      for k, shape in ipairs {{7}, {4, 5, 3}, {2, 4, 5, 4}, {4, 5, 1}, {1, 2, 1, 3, 5}} do
        save(k .. ".tif", sample(shape, "uint8"))
      end
      columns.cells, columns.name = sample {3, 2, 4}, {"M 31", "", "Vega"}
      save("table.fits", columns)
      save("tree.h5", tree)
      save("text.npz", tree.text)
      save("a.tif.gz", tree.uint16)
      save("a.fits.gz", tree.uint16)
      save("a.h5.gz", tree)
      save("a.npy.gz", tree.complex64)
      for _, name in ipairs {"float64", "int64", "complex128"} do save(name .. ".mtx", tree[name]) end
      save("float32.mtx.gz", cl.array {{0.1}}, cl.array({{cl.array {0.1}[1]}}, "float64"))
      local sound = cl.array {{-1, 0.5}, {2 ^ -15, 0}, {0.25, 1 - 2 ^ -15}}
      for _, extension in ipairs {".wav", ".flac", ".wav.gz"} do
        save("float32" .. extension, sound)
        save("float64" .. extension, sound:totable(), sound)
        save("int16" .. extension, cl.array({{-32768, 16384}, {1, 0}, {8192, 32767}}, "int16"), sound)
      end
      save("clipped.flac", {-3, 3.0}, cl.array {-1, 1 - 2 ^ -23})
    end)
  end)

  it("opens as an equal sparse matrix", function()
    opens(function(save)
      local matrix = cl.sparse.coo({0.1, -2, 1e300}, {4, 1, 4}, {1, 3, 2}, {5, 3}, "float64")
      save("sparse.npz", matrix)
      save("sparse.mtx", matrix)
    end)
  end)
end)

describe("a header", function()
  local files = scratch.folder()

  it("passes between FITS and astropy", function()
    local long = ("it's a long note, "):rep(9) .. "end"
    local header = {OBJECT = "M 31", EXPTIME = 0.1, THIRD = 1 / 3, ID = 1 << 60, DARK = false, NOTE = long,
      ["ESO DET GAIN"] = 2.0, HISTORY = {"bias", "flat"}}
    cl.save(files:path "ours.fz", sample({2, 3}, "uint16"), {header = header})
    python("-c", [[
import sys
from astropy.io import fits
data, header = fits.getdata(sys.argv[1], header=True)
assert (header["THIRD"], header["ESO DET GAIN"], len(header["NOTE"])) == (1 / 3, 2.0, 165)
fits.writeto(sys.argv[2], data, header)]], files:path "ours.fz", files:path "theirs.fits")
    local _, again = cl.load(files:path "theirs.fits", {header = true})
    for keyword, value in pairs(header) do assert.same(value, again[keyword], keyword) end
  end)
end)

describe("what only other programs write", function()
  local files = scratch.folder()
  setup(function()
    files:write("secret.bin", "1234")
    python("-c", [=[
import os, sys
import h5py, numpy as np
from astropy.io import fits
os.chdir(sys.argv[1])
secret = os.path.abspath("secret.h5")
with h5py.File(secret, "w") as file:
    file["values"] = [1, 2]
with h5py.File("links.h5", "w") as file:
    file["group/kept"] = [3]
    file["again"], file["group/up"] = file["group"], file["/"]
    file["link"] = h5py.ExternalLink(secret, "/")
    file["through"], file["nowhere"] = h5py.SoftLink("/link/values"), h5py.SoftLink("/none")
    file.create_dataset("stored", (4,), "u1", external=[(os.path.abspath("secret.bin"), 0, 4)])
    layout = h5py.VirtualLayout((2,), "i8")
    layout[:] = h5py.VirtualSource(secret, "values", (2,))
    file.create_virtual_dataset("virtual", layout)
    file["reference"], file["null"] = file.ref, h5py.Empty("f4")
with h5py.File("large.h5", "w") as file:
    file.create_dataset("plug-in", data=np.zeros(100), compression="lzf")
    file.create_dataset("unwritten", (10**6, 10**6), "f8", chunks=(10, 10), fillvalue=7)
    file.create_group("deep/" * 70)
cells = [fits.Column("cells", "PJ()", array=[[1, 2], [], [3]]), fits.Column("text", "PA()", array=["ab", "c", "d"])]
fits.BinTableHDU.from_columns(cells).writeto("varying.fits")]=], files:path "")
  end)
  local function load(name, dataset, slice) return cl.load(files:path(name), {dataset = dataset, slice = slice}) end

  it("leaves out of an HDF5 tree what lies in other files or has no counterpart", function()
    local tree = load "links.h5"
    assert.equal(tree.group, tree.again)
    assert.same({["group/kept"] = {"int64", {1}, "3"}, ["again/kept"] = {"int64", {1}, "3"}}, comparable(leaves(tree)))
  end)

  it("says why, if that is asked for", function()
    for dataset, reason in pairs {link = "external link", ["link/values"] = "external link", through = "external link",
      stored = "external storage", virtual = "virtual dataset", reference = "no counterpart"} do
      support.fails(function() load("links.h5", dataset) end, "links.h5: '" .. dataset .. "'", reason)
    end
  end)

  it("refuses HDF5's plug-ins, and what passes a limit", function()
    support.fails(function() load("large.h5", "plug-in") end, "filter 32000 (lzf)")
    support.fails(function() load("large.h5", "deep") end, "more than 64 deep")
    support.fails(function() load("large.h5", "unwritten") end, "memory limit")
    support.same({7, 7}, load("large.h5", "unwritten", {-1, {1, 2}}))
  end)

  it("gives a FITS column of varying length as a list", function()
    local columns = load "varying.fits"
    support.same({1, 2}, columns.cells[1])
    assert.same({{0}, {1}, {"ab", "c", "d"}}, {columns.cells[2].shape, columns.cells[3].shape, columns.text})
  end)
end)
