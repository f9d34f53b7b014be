-- Random binary space partition. Cells never overlap, so things that each keep to a cell never do either.

local function split(cell, least, cells)
  local axis = cell.size[1] >= cell.size[2] and 1 or 2
  local length = cell.size[axis]
  if length < 2 * least then
    table.insert(cells, cell)
    return
  end
  local first = least + math.random() * (length - 2 * least)
  for _, part in { { first, (first - length) / 2 }, { length - first, first / 2 } } do
    local half = { at = table.clone(cell.at), size = table.clone(cell.size) }
    half.size[axis] = part[1]
    half.at[axis] += part[2]
    split(half, least, cells)
  end
end

-- Cuts a field of size { x, z } into cells with sides of at least `least`, so that their centres are at least that
-- far apart. Gives them in random order, each as { at = { x, z }, size = { x, z } }.
return function(size, least)
  local cells = {}
  split({ at = { 0, 0 }, size = size }, least, cells)
  for last = #cells, 2, -1 do
    local other = math.random(last)
    cells[last], cells[other] = cells[other], cells[last]
  end
  return cells
end
