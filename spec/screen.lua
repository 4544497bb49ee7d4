-- A real terminal for the specs: a tmux server of their own, whose screen they can read.
local assert = require "luassert"
local support = require "spec.support"

local Screen = {}
Screen.__index = Screen

local SECONDS_ALLOWED = 60

function Screen:tmux(arguments)
  local socket = support.quote(self.folder.path .. "/tmux")
  return (support.shell(("tmux -u -f /dev/null -S %s %s"):format(socket, arguments)))
end

-- What is on the screen and above it, without blanks at the ends of lines; with `colors`, escape codes too.
function Screen:text(colors)
  return (self:tmux("capture-pane -p -S - " .. (colors and "-e" or "")):gsub("%s+$", ""))
end

-- Waits until the text matches the pattern, and returns it.
function Screen:expect(pattern)
  local deadline = os.time() + SECONDS_ALLOWED
  while not self:text():find(pattern) and os.time() < deadline do support.shell "sleep 0.05" end
  local text = self:text()
  assert.matches(pattern, text)
  return text
end

function Screen:type(text) self:tmux("send-keys -l " .. support.quote(text)) end

-- Keys by tmux's names, such as "Tab" or "C-c".
function Screen:press(keys) self:tmux("send-keys " .. keys) end

function Screen:enter(line)
  self:type(line)
  self:press "Enter"
end

function Screen:__close()
  self:tmux "kill-server"
  local _ <close> = self.folder
end

-- Runs a shell command in 80 columns by 24 rows, and then prints "exit" and its status.
return function(command)
  local screen = setmetatable({folder = support.folder()}, Screen)
  local script = ("trap : INT; unset NO_COLOR COLORTERM; export XDG_STATE_HOME=%s; %s; echo exit $?; exec cat")
    :format(support.quote(screen.folder.path), command)
  assert.equal("", screen:tmux("new-session -d -x 80 -y 24 sh -c " .. support.quote(script)))
  return screen
end
