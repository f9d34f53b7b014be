-- The wounded find a medic whom they do not know by name, through their association's facilitator.
-- Watch the talk with --sniff. With --set facilitator=false, nobody answers them.

local agents = {
  { name = "florence", association = "company", at = { -20, 23 }, facing = 180, brain = "medic" },
  { name = "henri", association = "company", at = { 20, 23 }, facing = 180, brain = "medic" },
  { name = "wounded", count = 3, association = "company", at = { 0, -20 }, health = 20, brain = "wounded" },
}
if params.facilitator ~= false then
  table.insert(agents, { name = "facilitator", association = "company", at = { 0, 26 }, brain = "facilitator" })
end

return {
  name = "rescue",
  time_limit = 40,
  rules = { item_respawn = 2 },
  level = {
    size = { 60, 60 },
    walls = { { at = { 0, 0 }, size = { 30, 3, 1 } } },
    items = { { kind = "health", at = { -20, 20 } }, { kind = "health", at = { 20, 20 } } },
  },
  society = { { name = "company" } },
  agents = agents,
}
