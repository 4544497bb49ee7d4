---@meta clua
-- # The module

---@class clua
local cl = {}

---The version of clua, such as "0.1.0".
---@type string
cl.version = ""

return cl
