---@meta
-- What a scenario returns, for the Lua language server. Units are metres, seconds and degrees.

--- The values of --set KEY=VALUE.
---@type table<string, any>
params = {}

---@alias muss.Place [number, number] x and z

---@class muss.Scenario
---@field version? 1
---@field name? string
---@field time_limit? number
---@field tick_rate? integer
---@field level? muss.Level
---@field society muss.Association[]
---@field agents muss.Agent[]
---@field rules? muss.Rules
---@field radio? { loss: number?, delay: number?, range: number? }

---@class muss.Level
---@field size? [number, number]
---@field cell? number The side of a cell of the agents' map
---@field walls? muss.Solid[]
---@field crates? muss.Solid[]
---@field statues? muss.Solid[]
---@field ramps? muss.Solid[]
---@field pillars? { at: muss.Place, radius: number?, height: number?, elevation: number? }[]
---@field models? { file: string, at: muss.Place?, facing: number?, elevation: number?, scale: number? }[]
---@field items? { kind: "health"|"ammo"|"speed"|"senses", at: muss.Place, elevation: number? }[]

---@class muss.Solid
---@field at muss.Place
---@field size? [number, number, number]
---@field facing? number
---@field elevation? number

---@class muss.Association
---@field name string
---@field ranks? table<string, integer>
---@field children? muss.Association[]

---@class muss.Agent
---@field name string
---@field association string
---@field count? integer Makes name-1, name-2, …
---@field rank? string
---@field at? muss.Place
---@field facing? number
---@field elevation? number
---@field brain? string A built-in brain, or a file
---@field task? { go_to: muss.Place?, patrol: muss.Place[]?, hold: boolean? }
---@field health? number
---@field ammo? integer
---@field sight? { range: number?, fov: number?, memory: integer?, every: integer? }
---@field hearing? { range: number?, memory: integer?, every: integer? }
---@field smell? { range: number?, every: integer? }
---@field decide_every? integer
---@field spawn_at? number
---@field body? "soldier"
---@field avatar? string

---@class muss.Rules
---@field run_speed? number
---@field crouch_speed? number
---@field acceleration? number
---@field turn_rate? number
---@field jump_height? number
---@field shot_damage? number
---@field shot_speed? number
---@field shot_range? number
---@field shot_interval? number
---@field shot_spread? number
---@field strike_damage? number
---@field strike_range? number
---@field strike_interval? number
---@field friendly_fire? number
---@field step_sound? number
---@field crouch_sound? number
---@field shot_sound? number
---@field sound_decay? number
---@field health_pack? number
---@field ammo_box? number
---@field item_respawn? number
---@field scent_seconds? number
---@field speed_boost? number
---@field senses_boost? number
---@field boost_seconds? number
