-- What lies on the ground: health packs, ammunition packs and the flag.

local FULL = require("pygomas.troop").FULL
local POWER, AMOUNT = 25, 20 -- what a pack costs, and what it gives
local SCATTER, REACH = 5, 3 -- along x and along z
local KINDS = {
  health = { class = 1001, giver = "medic", colour = "red" },
  ammo = { class = 1002, giver = "fieldops", colour = "green" },
  flag = { class = 1003 },
}

---@class pygomas.Pack
---@field kind "health"|"ammo"|"flag"
---@field class integer
---@field x number
---@field z number
---@field object muss.ObjectHandle

---@class pygomas.Packs
---@field lying pygomas.Pack[]
---@field was_flag_taken boolean
local packs = { lying = {}, was_flag_taken = false }

---@param object muss.ObjectHandle
---@param x number
---@param z number
function packs.lay(object, x, z)
  table.insert(packs.lying, { kind = object.kind, class = KINDS[object.kind].class, x = x, z = z, object = object })
end

-- A medic or a field op drops as many packs as it has the power for.
---@param troop pygomas.Troop
function packs.drop(troop)
  local kind = troop.rank.pack
  while kind and troop.power >= POWER do
    troop.power = troop.power - POWER
    local x, z = troop.x + math.random() * SCATTER, troop.z + math.random() * SCATTER
    if not troop.terrain:can_walk(x, z) then
      x, z = troop.x, troop.z
    end
    local at = troop.terrain:in_level(x, z)
    local box = { kind = kind, look = "box", colour = KINDS[kind].colour, size = { 1, 0.6, 1 }, at = at }
    packs.lay(troop.game:create(box), x, z)
    troop.game:count(troop.agent, "packs_dropped")
  end
end

---@param troop pygomas.Troop
---@param flag muss.ObjectHandle
local function take_flag(troop, flag)
  local game = troop.game
  game:give(troop.agent, flag)
  game:note(troop.name .. " takes the flag")
  game:count(troop.agent, "flags_taken")
  if not packs.was_flag_taken then
    packs.was_flag_taken = true
    game:count(troop.agent, "seconds_to_flag", game.time)
  end
  troop.news:add("flag_taken")
end

-- Gives whether the soldier has a use for the pack, and so has taken it.
---@param troop pygomas.Troop
---@param pack pygomas.Pack
---@return boolean
local function take(troop, pack)
  local kind = pack.kind
  if kind == "flag" then
    if troop.side == "allied" then
      take_flag(troop, pack.object)
    end
    return troop.side == "allied"
  elseif troop[kind] >= FULL then
    return false
  end
  troop:add(kind --[[@as "health"|"ammo"]], AMOUNT)
  troop.news:add("pack_taken", KINDS[kind].giver, AMOUNT)
  troop.game:count(troop.agent, "packs_taken")
  troop.game:remove(pack.object)
  return true
end

---@param troop pygomas.Troop
function packs.pick_up(troop)
  local x, z = troop:square()
  for index = #packs.lying, 1, -1 do
    local pack = packs.lying[index]
    if math.abs(pack.x - x) <= REACH and math.abs(pack.z - z) <= REACH and take(troop, pack) then
      table.remove(packs.lying, index)
    end
  end
end

return packs
