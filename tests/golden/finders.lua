-- Two squads cross the standard level by the path finder that --set finder, neighbours and levels choose.
local level = table.clone(require("muss.standard_level"))
level.navigation = { finder = params.finder, neighbours = params.neighbours, levels = params.levels }

return {
  time_limit = 25,
  level = level,
  society = { { name = "blue" }, { name = "red" } },
  agents = {
    { name = "blue", count = 4, association = "blue", at = { -42, -42 }, task = { go_to = { 42, 42 } } },
    { name = "red", count = 4, association = "red", at = { 42, -42 }, task = { go_to = { 0, 38 } } },
  },
}
