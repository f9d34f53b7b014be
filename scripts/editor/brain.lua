---@meta
-- What Lua brains and GOAP files read and return, for the Lua language server.
-- Units are metres, seconds and degrees. Facing 0 is +z, and 90 is +x.

---@alias muss.Think fun(know: muss.Know): muss.Answer|muss.Goal|nil

---@class muss.Know
---@field danger boolean Under attack, or saw an enemy in the last 4 s
---@field health_ok boolean Health is over 30
---@field ammo_ok boolean There are at least 10 rounds
---@field team_near boolean A friend is known within 15 m
---@field enemy_on_sight boolean
---@field enemy_near boolean One is on sight within 5 m
---@field cover boolean It can get behind a crate within 6 m
---@field help_call boolean
---@field under_attack boolean Hit, or saw a shot coming, in the last 2 s
---@field leader boolean Everyone else on its radio would obey it
---@field time number
---@field self muss.Self
---@field odds { enemies: integer, friends: integer } Those known within 25 m
---@field enemies muss.Contact[] Nearest first
---@field friends muss.Contact[] Nearest first
---@field items muss.Trace[] The nearest known of each kind
---@field sounds muss.Trace[]
---@field scents muss.Trace[]
---@field calls muss.Call[] Calls for help
---@field order? { kind: "go-to"|"attack"|"hold", from: string, name: string?, x: number, z: number }
---@field task? { kind: "go-to"|"patrol"|"hold" }
---@field messages muss.Message[] Since the last decision, oldest first

---@class muss.Self
---@field name string
---@field association string
---@field rank? string
---@field health number
---@field ammo integer
---@field x number
---@field z number
---@field facing number
---@field crouching boolean

---@class muss.Located
---@field distance number
---@field x number
---@field z number
---@field age number

---@class muss.Contact: muss.Located
---@field name? string
---@field seen boolean On sight now
---@field heading number The facing that looks at it
---@field velocity_x number
---@field velocity_z number

---@class muss.Trace: muss.Located
---@field kind string

---@class muss.Call: muss.Located
---@field name? string

---@class muss.Message
---@field performative string
---@field sender? string
---@field content? string
---@field element? muss.Element The content, if it is XML
---@field reply_with? string
---@field in_reply_to? string
---@field text string The whole message
---@field get fun(keyword: string): string? Any parameter, named without its colon

---@class muss.Element
---@field name string
---@field attributes table<string, string>
---@field children muss.Element[]
---@field text string

---@alias muss.Words string|(string|number)[]
---@alias muss.Goal muss.Words|"attack-far"|"attack-near"|"attack-cover"|"flee"|"seek-enemy"|"seek-friend"|"seek-health"|"seek-ammo"|"seek-cover"|"backup"|"patrol"|"hold"

---@class muss.Answer
---@field goal? muss.Goal
---@field sticks? muss.Sticks Instead of a goal
---@field tactics? muss.Words
---@field say? muss.Words[] News, such as "enemy" or "help side"
---@field send? muss.Letter[]
---@field why? string Shown in the viewer and kept in recordings

---@class muss.Sticks
---@field forward? number From -1 to 1
---@field right? number From -1 to 1
---@field look? number The facing to turn to
---@field pitch? number
---@field jump? boolean
---@field crouch? boolean
---@field shoot? boolean
---@field strike? boolean

---@class muss.Letter
---@field performative? string "tell" by default
---@field receiver? string "all" by default
---@field content? string
---@field [string] string|number Any other parameter, such as reply_with

---@alias muss.Symbols table<string, boolean>
---@alias muss.Amount number|fun(know: muss.Know): number

---@class muss.Goap
---@field version? 1
---@field senses? table<string, fun(know: muss.Know): any>
---@field goals muss.Aim[]
---@field actions muss.Action[]
---@field always? muss.Answer|muss.Think

---@class muss.Aim
---@field name string
---@field priority? muss.Amount
---@field when? muss.Symbols
---@field wants muss.Symbols

---@class muss.Action
---@field name string
---@field needs? muss.Symbols
---@field gives muss.Symbols
---@field cost? muss.Amount
---@field does muss.Answer|muss.Goal|muss.Think
