-- Adds the functions that are written in Lua to the module. Each file defines its own, through clua.api.
require "clua.make"
require "clua.views"
require "clua.compare"
require "clua.statistics"
require "clua.join"
require "clua.random"
require "clua.matrices"
require "clua.linalg"
