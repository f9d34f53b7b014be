-- AgentSpeak's terms as text, which is how the layer and the game talk.

local MAX_DEPTH = 16

local terms = {}

---@param text string
---@param at integer
---@param depth integer
---@return any value
---@return integer? after Where the term ends, or nil if there is none
local function read(text, at, depth)
  local quote, quoted, after = text:match("^([\"'])(.-)%1()", at)
  if quote then
    return (quote == '"' or quoted ~= "_") and quoted or nil, after
  end
  local word, word_end = text:match("^([^,()[%]]*)()", at)
  local bracket = text:sub(word_end, word_end)
  if bracket ~= "(" and (bracket ~= "[" or word ~= "") then
    local number = word:match("^-?%d") and tonumber(word)
    if word == "true" or word == "false" then
      return word == "true", word_end
    end
    return number or word, word_end
  end
  local items, count = { word ~= "" and word or nil }, word ~= "" and 1 or 0
  after = word_end
  if text:match("^[)%]]", after + 1) then
    return items, after + 2
  end
  repeat
    if depth == MAX_DEPTH then
      return nil, nil
    end
    count = count + 1
    items[count], after = read(text, after + 1, depth + 1)
  until not after or text:sub(after, after) ~= ","
  return items, after and after + 1
end

-- A list becomes a table, and so does `at(3,4)`: { "at", 3, 4 }. Atoms and strings become texts, and `'_'` is nil.
---@param text string
---@return any
function terms.read(text)
  local value, after = read(text, 1, 0)
  return after == #text + 1 and value or nil
end

-- A table becomes a list, and a text a string.
---@param value any
---@return string
function terms.write(value)
  if type(value) == "table" then
    local items = {}
    for index, item in ipairs(value) do
      items[index] = terms.write(item)
    end
    return "[" .. table.concat(items, ",") .. "]"
  elseif type(value) == "string" then
    return '"' .. value:gsub('[\\"]', "\\%0") .. '"'
  end
  return tostring(value)
end

return terms
