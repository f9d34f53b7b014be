use super::*;

/// Each warning as `LINE: REASON`. The file must be one that Luau compiles, and that can be checked.
#[track_caller]
fn warned(source: &str) -> Vec<String> {
    muss_sandbox::mlua::Lua::new().load(source).into_function().unwrap();
    assert!(find(source).is_some(), "not checked: {source}");
    let brain = Brain { name: String::new(), kind: "lua".into(), source: source.into() };
    warnings(&brain).iter().map(|warning| warning.to_string()[1..].into()).collect()
}

fn think(body: &str) -> String {
    format!("return function(k) {body} end")
}

#[track_caller]
fn assert_suggests(source: &str, name: &str) {
    let warnings = warned(source);
    assert!(warnings.len() == 1 && warnings[0].ends_with(&format!("mean \"{name}\"?")), "{source}: {warnings:?}");
}

#[test]
fn a_goal_with_a_name_and_a_place_is_no_slip() {
    let source = "return function(know) return { 'push', know.objects[1].name, 0, 0 } end";
    assert!(super::find(source).is_some_and(|slips| slips.is_empty()));
}

#[test]
fn a_warning_has_the_line_of_its_word() {
    let source = "--[[ two\nlines ]] return function(k)\nif k.self\n.helth then\nreturn 'atack-far' end end";
    assert_eq!(
        warned(source),
        [
            "4: know.self has no field \"helth\"; did you mean \"health\"?",
            "5: there is no goal \"atack-far\"; did you mean \"attack-far\"?"
        ]
    );
}

#[test]
fn a_misspelt_field_is_found_wherever_know_is_passed() {
    for (body, name) in [
        ("if k['helth_ok'] then end", "health_ok"),
        ("local me = k.self print(`at {me.facng}`)", "facing"),
        ("local e = k.enemies[1] if e and e.distanse < 5 then end", "distance"),
        ("for _, item in ipairs(k.items) do print(item.knd) end", "kind"),
        ("for _, m in k.messages do print(m.element.children[1].nmae) end", "name"),
        ("local function weak(who: any): boolean return who.ammmo < 5 end weak(k.self)", "ammo"),
        ("local function first(list) return list[1] end print(first(k.friends).headng)", "heading"),
        ("local seen = {} table.insert(seen, k.enemies[1]) print(seen[#seen].sen)", "seen"),
        ("table.sort(k.calls, function(a, b) return a.aeg < b.age end)", "age"),
        ("pcall(function(know) return know.odds.enemys end, k)", "enemies"),
        ("local bot = {} function bot:look() return self.k.dnager end bot.k = k bot:look()", "danger"),
        ("if k.items[1].kind == 'helth' then end", "health"),
        ("if k.order and 'goto' ~= k.order.kind then end", "go-to"),
    ] {
        assert_suggests(&think(body), name);
    }
    assert!(warned(&think("print(k.enemies.count)"))[0].contains("length with #"));
}

#[test]
fn a_misspelt_answer_is_found_in_each_of_its_forms() {
    for (body, name) in [
        ("return k.danger and 'fle' or 'hold'", "flee"),
        ("return if k.danger then 'hold' elseif k.cover then 'seek-covr' else nil", "seek-cover"),
        ("local goal = 'hold' if k.danger then goal = 'seek_enemy' end return { goal = goal }", "seek-enemy"),
        ("return { 'goto', 1, 2 }", "go-to"),
        ("return { goal = { 'atack-near', k.enemies[1].name } }", "attack-near"),
        ("return 'goto ' .. k.self.x .. ' 0'", "go-to"),
        ("return `goto {k.self.x} 0`", "go-to"),
        ("return string.format('goto %d %d', 1, 2)", "go-to"),
        ("local goals = { 'hold', 'patrl' } return goals[math.random(2)]", "patrol"),
        ("local function act(goal) return { goal = goal } end return act('bakup')", "backup"),
        ("return { tactics = 'dodge swep' }", "sweep"),
        ("return { tactics = { 'dodge', 'lead_target' } }", "lead-target"),
        ("local answer = { say = {} } table.insert(answer.say, 'positon') return answer", "position"),
        ("return { goal = 'hold', tactic = 'dodge' }", "tactics"),
        ("return { sticks = { foward = 1 } }", "forward"),
    ] {
        assert_suggests(&think(body), name);
    }
    assert!(warned(&think("return 'charge'"))[0].contains("choose from: attack-near"));
}

#[test]
fn every_part_of_a_goap_file_is_checked() {
    let file = r#"return {
        senses = { hurt = function(k) return k.self.health < 50 end },
        goals = { { name = "a", priority = function(k) return k.time end, wants = { health_ok = true } } },
        actions = {
            { name = "b", cost = function(k) return #k.items end, gives = { health_ok = true, done = true }, does = "flee" },
            { name = "c", gives = { hurt = false }, does = function(k) return k.cover and "hold" end },
        },
        always = { tactics = "dodge" },
    }"#;
    assert_eq!(warned(file), [""; 0]);
    for (right, wrong, name) in [
        ("self.health", "self.helth", "health"),
        ("k.time", "k.tmie", "time"),
        ("k.items", "k.itmes", "items"),
        ("k.cover", "k.covr", "cover"),
        ("flee", "fle", "flee"),
        ("hold", "hodl", "hold"),
        ("dodge", "doge", "dodge"),
        ("health_ok = true, done", "helth_ok = true, done", "health_ok"),
        ("hurt = false", "hrut = false", "hurt"),
    ] {
        assert_suggests(&file.replace(right, wrong), name);
    }
}

#[test]
fn what_only_looks_like_a_slip_gets_no_warning() {
    for body in [
        "-- return 'atack-far' k.helth\n--[==[ ]] k.helth ]==]",
        "print('atack-far', [[k.helth]], \"\\\" k.helth\") return { why = 'atack-far', send = { { content = 'fle' } } }",
        "local function label() return 'hodl' end print(label())",
        "do local k = { helth = 1 } print(k.helth) end for k in pairs({}) do print(k.helth) end",
        "k.notes = {} k.self.hurt = true print(k.notes.any, k.self.hurt)",
        "setmetatable(k, { __index = print }) print(k.extra)",
        "local place = k.enemies[1] or { post = true } print(place.post)",
        "local function name(of) return of.name or of.kind end name(k.items[1]) name(k.self)",
        "print(k.readings.compass, k.messages[1].element.attributes.any, k.self.name:upper(), k.items[1].kind:len())",
        "return 'attack-' .. (k.enemy_near and 'near' or 'far')",
        "local range = 'far' range = 'attack-' .. range return range",
        "local state = 'roam' if state == 'roam' then state = 'patrol' end return state",
        "local function any(list) return list[math.random(#list)] end print(any({ 'help', { x = 1 } })) return any({ 'flee' })",
        "local memory = { mood = 'calm', goal = 'hold' } return memory.goal",
        "return { 'go-to', k.self.x, k.self.z }",
        "return ('go-to %d %d'):format(1, 2)",
    ] {
        assert_eq!(warned(&think(body)), [""; 0], "{body}");
    }
}

#[test]
fn all_of_luaus_syntax_is_read() {
    let prelude = r#"
        export type Pair<T = number> = { first: T, [string]: (T, ...any) -> ...T } | nil
        type Mode = | "a" | "b"
        local type, count: number? = type, 0x1F + 1_000 * .5e-3
        @native local function map<A, B...>(f: <C>(A) -> B..., ...: A): (B...) return f(...) end
        local cast = ({} :: any) :: typeof(count)
        repeat local done = true; count //= 2 until done
        while not count do if count then continue else break end end
        for i = 1, 2 do cast[i], cast.x = -i ^ 2, #"\u{41}"; cast.text ..= `{ ({ i })[1] } \{ \u{41} {`{i}`}` end
        print "a" print { 1; 2, [3] = 4 } print [[b]]
        function cast.a.b:c() return end
    "#;
    assert_suggests(&format!("{prelude} return {{ think = function(k) return k.dangr end }}"), "danger");
}

#[test]
fn a_file_that_is_too_deep_or_too_tangled_is_left_unchecked() {
    assert!(find(&think(&format!("return {}1{}", "(".repeat(900), ")".repeat(900)))).is_none());
    let calls: String = (0..3000).map(|number| format!("f = f(function(f) return f end, '{number}') ")).collect();
    assert!(find(&format!("f = function(f) return f end {calls}")).is_none());
}

#[test]
fn a_damaged_file_never_panics() {
    let whole = include_str!("../../../../../scripts/brains/goap.lua");
    let mut random = muss_protocol::Random::new(1);
    let mut checked = 0;
    for _ in 0..1000 {
        let mut pieces: Vec<_> = whole.split_inclusive([' ', '"', '.', '{']).collect();
        let [place, other] = [(); 2].map(|()| random.below(pieces.len()));
        pieces[place] = ["", "é`{", "[=[", "\\", pieces[other]][random.below(5)];
        checked += usize::from(find(&pieces.concat()).is_some());
    }
    assert!((100..900).contains(&checked), "{checked}");
}
