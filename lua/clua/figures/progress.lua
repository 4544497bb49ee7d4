-- cl.progress: a counting loop with a bar on standard error, if that is a terminal.
local cl = require "clua"
local api = require "clua.base.api"
local check = require "clua.base.check"
local core = require "clua.core"

local REDRAW_SECONDS = 0.1
local LONGEST_BAR = 40
local CLEAR_LINE = "\r\27[K"

---@param seconds number
---@return string
local function clock_text(seconds)
  local whole = math.floor(math.min(seconds, 1e9))
  if whole < 3600 then return ("%d:%02d"):format(whole // 60, whole % 60) end
  return ("%d:%02d:%02d"):format(whole // 3600, whole // 60 % 60, whole % 60)
end

---@param done integer
---@param total integer
---@param elapsed number
---@return string
local function bar_text(done, total, elapsed)
  local columns = core.terminal "stderr" or 80
  local fraction = done / total
  local figures = ("%3d%% %d/%d  %s"):format(math.floor(100.0 * done / total), done, total, clock_text(elapsed))
  if done > 0 and done < total then figures = figures .. ", " .. clock_text(elapsed / fraction - elapsed) .. " left" end
  local length = math.min(LONGEST_BAR, columns // 2, columns - #figures - 2)
  if length < 1 then return figures:sub(1, columns - 1) end
  local filled = math.floor(fraction * length)
  return ("█"):rep(filled) .. ("░"):rep(length - filled) .. " " .. figures
end

---@param total integer
---@param done integer
---@return integer?
local function count(total, done)
  if done < total then return done + 1 end
end

---@param total integer
---@return fun(total: integer, done: integer): integer? iterator
---@return table finisher leaves the last bar on its line, however the loop ends
local function count_with_bar(total)
  local start, due, reached = cl.clock(), 0, 0
  local shares_screen = core.terminal "stdout" ~= nil

  ---@param _ integer
  ---@param done integer
  ---@return integer?
  local function step(_, done)
    local now = cl.clock()
    reached = done
    if now >= due then
      due = now + REDRAW_SECONDS
      core.write("stderr", CLEAR_LINE .. bar_text(done, total, now - start))
      -- This waits in stdout's buffer, and wipes the bar just before the loop prints a line.
      if shares_screen then core.write("stdout", CLEAR_LINE) end
    end
    return count(total, done)
  end

  local function finish()
    core.write("stderr", CLEAR_LINE .. bar_text(reached, total, cl.clock() - start) .. "\n")
  end
  return step, setmetatable({}, {__close = finish})
end

---@param n any
---@return function, integer, integer, table?
function api.functions.progress(n)
  local total = check.integer(n, "the count", 0)
  if total == 0 or not core.terminal "stderr" then return count, total, 0 end
  local step, finisher = count_with_bar(total)
  return step, total, 0, finisher
end
