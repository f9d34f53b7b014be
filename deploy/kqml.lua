-- A Wireshark dissector for the radio of muss: one KQML or FIPA ACL message in each UDP multicast datagram.
--
--   tshark -X lua_script:deploy/kqml.lua -i lo -f "udp and dst net 239.0.0.0/8" -Y kqml
--
-- To keep it, copy it to Wireshark's folder of personal Lua plugins (Help, About, Folders).

local MAX_DEPTH = 32
local KEYWORDS = {
  "sender", "receiver", "association", "language", "ontology", "content", "reply-with", "in-reply-to", "conversation-id",
}

local kqml = Proto("kqml", "KQML (muss radio)")
local fields = {
  text = ProtoField.string("kqml.text", "Text"),
  performative = ProtoField.string("kqml.performative", "Performative"),
  other = ProtoField.string("kqml.other", "Parameter"),
}
local by_keyword = {}
for _, keyword in ipairs(KEYWORDS) do
  by_keyword[keyword] = ProtoField.string("kqml." .. keyword:gsub("-", "_"), ":" .. keyword)
  fields[keyword] = by_keyword[keyword]
end
kqml.fields = fields

local malformed = ProtoExpert.new("kqml.malformed", "Malformed KQML", expert.group.MALFORMED, expert.severity.ERROR)
kqml.experts = { malformed }

-- Each reader takes the text and a position, and gives what it read and the position after it.

local function skip_space(text, at)
  return text:find("[^%s%z]", at) or #text + 1
end

local function read_word(text, at)
  local stop, barred = at, false
  while stop <= #text and (barred or not text:find('^[%s%z()"]', stop)) do
    barred = barred ~= (text:sub(stop, stop) == "|")
    stop = stop + 1
  end
  if stop == at or barred then error("expected a word", 0) end
  return text:sub(at, stop - 1), stop
end

local function read_string(text, at)
  local stop = at + 1
  while text:sub(stop, stop) ~= '"' do
    if stop > #text then error("a string is not closed", 0) end
    stop = stop + (text:sub(stop, stop) == "\\" and 2 or 1)
  end
  return (text:sub(at + 1, stop - 1):gsub("\\(.)", "%1")), stop + 1
end

-- The standard counts bytes and pykqml counts characters: take bytes if a value can end there.
local function read_counted(text, first, count)
  if count > #text then error("a string is shorter than its count", 0) end
  local stop = first + count
  if not text:find("^%s*[):]", stop) then
    stop = first
    for _ = 1, count do stop = text:find("[^\128-\191]", stop + 1) or #text + 1 end
  end
  return text:sub(first, stop - 1), stop
end

local function read_value(text, at, depth)
  if depth > MAX_DEPTH then error("values nest too deep", 0) end
  if at > #text then error('a ")" is missing', 0) end
  local count, first = text:match('^#(%d+)"()', at)
  if count then return read_counted(text, first, tonumber(count)) end
  if text:find('^"', at) then return read_string(text, at) end
  if text:find("^['`,]", at) then return read_value(text, skip_space(text, at + 1), depth + 1) end
  if not text:find("^%(", at) then return read_word(text, at) end
  local stop = skip_space(text, at + 1)
  while not text:find("^%)", stop) do
    stop = skip_space(text, select(2, read_value(text, stop, depth + 1)))
  end
  return text:sub(at, stop), stop + 1
end

-- FIPA writes an agent as (agent-identifier :name ada), and receivers as a set of those. This gives the names alone.
local function agent_names(value)
  local names = {}
  for first in value:lower():gmatch("%(%s*agent%-identifier%s+:name%s+()") do
    names[#names + 1] = read_value(value, first, 1)
  end
  if #names == 0 then return value end
  return #names == 1 and names[1] or "(" .. table.concat(names, " ") .. ")"
end

-- Adds the parts to the tree as they are read, so that a broken message shows how far it is good.
local function read_message(text, bytes, tree)
  local function span(first, stop) return bytes:range(first - 1, stop - first) end
  local at = skip_space(text, 1)
  if not text:find("^%(", at) then error('a message starts with "("', 0) end
  at = skip_space(text, at + 1)
  local performative, stop = read_word(text, at)
  tree:add(fields.performative, span(at, stop), performative:lower())
  local values = {}
  at = skip_space(text, stop)
  while not text:find("^%)", at) do
    if at > #text then error('a ")" is missing', 0) end
    if not text:find("^:", at) then error("expected a keyword", 0) end
    local keyword, value
    keyword, stop = read_word(text, at + 1)
    value, stop = read_value(text, skip_space(text, stop), 1)
    if keyword:lower() == "x-association" then keyword = "association" end
    if keyword:lower() == "sender" or keyword:lower() == "receiver" then value = agent_names(value) end
    local field = by_keyword[keyword:lower()]
    tree:add(field or fields.other, span(at, stop), field and value or ":" .. keyword .. " " .. value)
    values[keyword:lower()] = value
    at = skip_space(text, stop)
  end
  if skip_space(text, at + 1) <= #text then error("there is more after the message", 0) end
  local route = (values.sender or "?") .. " > " .. (values.receiver or "all")
  return table.concat({ values.association or "?", route, performative:lower(), values.content or "" }, "  ")
end

local destination, payload = Field.new("ip.dst"), Field.new("udp.payload")

-- A world draws its port at random, and may draw one that Wireshark gives to another protocol. So this looks at
-- every packet after the other dissectors have, and goes by the address.
function kqml.dissector(_, packet, root)
  local address, datagram = destination(), payload()
  if not (address and datagram) then return end
  local group, bytes = tostring(address.value), datagram.range
  local text = bytes:raw()
  if not group:find("^239%.") or (group:find("^239%.255%.") and not text:find("^%s*%(")) then return end
  local tree = root:add(kqml, bytes)
  tree:add(fields.text, bytes, bytes:string(ENC_UTF_8))
  local is_whole, summary = true, text
  if not text:find("^%s*<msg") then is_whole, summary = pcall(read_message, text, bytes, tree) end
  if not is_whole then tree:add_proto_expert_info(malformed, summary) end
  packet.cols.protocol = "KQML"
  packet.cols.info = (is_whole and "" or "malformed: ") .. summary:gsub("%c", " ")
end

register_postdissector(kqml)
