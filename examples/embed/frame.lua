-- The host calls `frame` with an array over its own buffer. Heat spreads, and none leaves the plate.
-- luacheck: globals cl frame

function frame(plate)
  plate:assign(cl.ndimage.uniform_filter(plate, {size = 3}))
end
