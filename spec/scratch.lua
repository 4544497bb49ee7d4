-- A folder for the files that a block of specs makes, and what they need to build such files by hand.
local busted = require "busted"
local cl = require "clua"
local support = require "spec.support"

local scratch = {}
local Folder = {}
Folder.__index = Folder

-- It lasts as long as the enclosing `describe`.
function scratch.folder()
  local self = setmetatable({}, Folder)
  busted.setup(function() self.root = support.folder() end)
  busted.teardown(function() local _ <close> = self.root end)
  return self
end

function Folder:path(name)
  return self.root.path .. "/" .. name
end

function Folder:read(name)
  return support.read(self:path(name))
end

function Folder:write(name, content)
  support.write(self:path(name), content)
  return self:path(name)
end

function Folder:shell(command)
  return support.shell("cd " .. support.quote(self.root.path) .. " && " .. command)
end

function Folder:load(name, content, options)
  return cl.load(self:write(name, content), options)
end

function Folder:round_trip(name, value, header)
  cl.save(self:path(name), value, {header = header})
  return cl.load(self:path(name), {header = header ~= nil})
end

-- Asserts that loading fails with the file's name and each text.
function Folder:refuses(name, content, ...)
  local loaded, message = pcall(cl.load, self:write(name, content))
  busted.assert.is_false(loaded, "expected an error")
  for _, text in ipairs {self:path(name) .. ": ", ...} do busted.assert.matches(text, message, 1, true) end
end

local crc_of_byte = {}
for byte = 0, 255 do
  local crc = byte
  for _ = 1, 8 do crc = crc >> 1 ~ (crc & 1) * 0xedb88320 end
  crc_of_byte[byte] = crc
end

function scratch.crc32(bytes)
  local crc = 0xffffffff
  for k = 1, #bytes do crc = crc >> 8 ~ crc_of_byte[(crc ~ bytes:byte(k)) & 255] end
  return crc ~ 0xffffffff
end

-- A deflate stream of one uncompressed block.
function scratch.deflate(bytes)
  return string.pack("<BI2I2", 1, #bytes, ~#bytes & 0xffff) .. bytes
end

return scratch
