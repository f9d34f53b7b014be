-- Each way of making a level from a file: --set level=NAME.
local levels = {
  map = { map = "yard.map" },
  ["scaled-map"] = { map = { file = "yard.map", scale = 2, height = 2.5 } },
  model = { model = "yard.obj" },
  ["placed-model"] = { model = { file = "yard.obj", at = { 1, 0 }, facing = 10, elevation = 0, scale = 1.5 } },
  models = {
    size = { 20, 20 },
    models = { { file = "yard.obj" }, { file = "screen.gltf", at = { 4, 0 }, facing = 90, elevation = 0, scale = 2 } },
  },
}

return {
  time_limit = 20,
  level = levels[params.level or "map"],
  society = { { name = "blue" } },
  agents = { { name = "walker", association = "blue", at = { 0, -3 }, brain = "idle", task = { go_to = { 0, 3 } } } },
}
