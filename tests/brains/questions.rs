//! A brain's questions to its own map.

use crate::{
    Scene, ada_with,
    outcomes::{FINDERS, WALLS, walled},
    support::Folder,
    tree,
};

/// The values of some Lua expressions, after ada has had a look.
fn answers(level: &str, more: &str, expressions: &str) -> Vec<String> {
    let brain = format!(
        "return function(know)
           if know.time < 0.2 then return end
           local values = table.pack({expressions})
           for i = 1, values.n do values[i] = tostring(values[i]):sub(1, 6) end
           return {{ why = table.concat(values, ' ') }}
         end"
    );
    let scene = Scene::default().file("a.lua", &brain).blue("ada", [0.0, 0.0], &format!("brain = 'a.lua', {more}"));
    scene.level(level).start().wait(0.35).outcome().split(' ').map(Into::into).collect()
}

fn is_about(answer: &str, metres: f32) -> bool {
    answer.parse().is_ok_and(|answer: f32| (metres - 0.1..metres * 1.08).contains(&answer))
}

#[test]
fn every_finder_knows_where_a_body_fits() {
    let places = ["3, 3", "8, -8", "0, 8", "-8, 0", "-8.2, 0", "0, 17", "0 / 0, 0", "1e300, 0"];
    let asked = places.map(|place| format!("know.can_stand({place})")).join(", ");
    for finder in FINDERS {
        assert_eq!(answers(&walled(finder), "", &asked).join(" "), "true true false false false false false false");
    }
    let tank = "body = { like = 'tank', senses = { 'sight' } }";
    assert_eq!(answers(WALLS, tank, "know.can_stand(0, 4.5), know.can_stand(0, 20)"), ["false", "true"]);
}

#[test]
fn every_finder_measures_the_way_round_a_wall_and_gives_nil_for_none() {
    let places = ["3, 4", "0, 0", "0, 13", "8, -8", "0, 8", "0, 17"];
    let asked = places.map(|place| format!("know.path_length({place})")).join(", ");
    for finder in FINDERS {
        let lengths = answers(&walled(finder), "", &asked);
        // Past the corners at 3 6 and 3 10, with a soldier's radius to spare.
        assert!(
            is_about(&lengths[0], 5.0) && lengths[1] == "0" && is_about(&lengths[2], 15.4),
            "{finder}: {lengths:?}"
        );
        assert_eq!(lengths[3..], ["nil"; 3], "{finder}");
    }
}

#[test]
fn clusters_measure_a_long_way_nearly_as_cells_do() {
    let length = |navigation: &str| {
        let level = format!(
            "size = {{ 160, 160 }}, cell = 1, navigation = {{ {navigation} }}, walls = {{
               {{ at = {{ -10, 20 }}, size = {{ 140, 3, 1 }} }}, {{ at = {{ 10, 50 }}, size = {{ 140, 3, 1 }} }} }}"
        );
        answers(&level, "", "know.path_length(70, 70)").remove(0)
    };
    // By the walls' ends, at 60 20 and -60 50.
    for navigation in ["finder = 'astar'", "finder = 'hpa'", "finder = 'hpa', levels = 2"] {
        assert!(is_about(&length(navigation), 320.0), "{navigation}: {}", length(navigation));
    }
}

#[test]
fn sight_passes_over_what_is_low_and_stops_at_walls_pillars_and_ramps() {
    let level = "walls = { { at = { 0, 5 }, size = { 4, 1, 1 } }, { at = { 5, 0 }, size = { 1, 3, 4 } } },
        pillars = { { at = { -5, 0 } } }, ramps = { { at = { 0, -10 }, size = { 4, 3, 6 } } }";
    let lines =
        ["0, 0, 0, 9", "0, 0, 9, 0", "9, 5, 9, -5", "0, 0, -9, 0", "0, 0, -9, 2", "0, 0, 0, -20", "0, 0, 0, 60"];
    let asked = lines.map(|line| format!("know.can_see({line})")).join(", ");
    assert_eq!(answers(level, "", &asked).join(" "), "true false true false true false false");
}

#[test]
fn only_the_crates_that_it_has_seen_count() {
    let asked = "know.can_stand(0, 5), know.can_see(0, 0, 0, 10), know.path_length(0, 10)";
    for finder in FINDERS {
        let crates = [-3, -1, 1, 3].map(|x| format!("{{ at = {{ {x}, 5 }}, size = {{ 2, 2, 2 }} }}")).join(", ");
        let level = format!("size = {{ 32, 32 }}, navigation = {{ finder = '{finder}' }}, crates = {{ {crates} }}");
        assert_eq!(answers(&level, "facing = 180", asked), ["true", "true", "10"], "{finder}");
        let known = answers(&level, "", asked);
        assert!(known[..2] == ["false"; 2] && is_about(&known[2], 14.1), "{finder}: {known:?}");
    }
}

#[test]
fn a_question_may_be_a_method_or_kept_or_asked_inside_a_sort_or_coroutine() {
    let brain = "local kept
        return function(know)
          kept = kept or know.path_length
          local xs = { 9, -2, 5 }
          table.sort(xs, function(a, b) return kept(a, 0) < know:path_length(b, 0) end)
          return { why = `{table.concat(xs, ' ')} {coroutine.wrap(know.can_stand)(1, 1)} {kept(know.self.x + 3, 0) // 0.99}`, goal = 'go-to 1 0' }
        end";
    assert_eq!(ada_with("a.lua", brain).start().wait(1.0).outcome(), "-2 5 9 true 3");
}

#[test]
fn every_language_asks_the_same_and_is_not_answered_from_an_earlier_place() {
    let rules = "; muss rules, version 2
        (defrule go (test (and (can-stand 9 0) (not (can-see 0 0 0 13)) (eq (path-length 8 -8) nil)))
           => (if (> (path-length 9 0) 4) then (assert (goal go-to 9 0))))";
    let nodes = tree(
        r#"<ReactiveSequence><CanStand x="9" z="0"/><Inverter><CanSee x1="0" z1="0" x2="0" z2="13"/></Inverter>
           <Inverter><PathLength x="8" z="-8"/></Inverter><PathLength x="9" z="0" output="{metres}"/>
           <Compare left="{metres}" is="above" right="4"/><Pursue goal="go-to 9 0"/></ReactiveSequence>"#,
    );
    let sense = "function(know) return know.can_stand(9, 0) and not know.can_see(0, 0, 0, 13)
        and not know.path_length(8, -8) and know.path_length(9, 0) > 4";
    let script = format!("return {sense} and 'go-to 9 0' or nil end");
    let goap = format!(
        "return {{ senses = {{ far = {sense} end }}, goals = {{ {{ name = 'near', wants = {{ far = false }} }} }},
           actions = {{ {{ name = 'go', gives = {{ far = false }}, does = 'go-to 9 0' }} }} }}"
    );
    let places = [("a.clp", rules), ("a.xml", &nodes), ("a.lua", &script), ("plan.lua", &goap)]
        .map(|(file, source)| ada_with(file, source).level(&walled("hpa")).start().wait(3.0).place("ada"));
    assert!((5.0..6.5).contains(&places[0].x) && places == [places[0]; 4], "{places:?}");
}

#[test]
fn asking_does_not_change_how_anyone_moves() {
    let places = |question: &str| {
        let brain = format!("return function(know) {question} return 'go-to 0 14' end");
        let crates = "crates = { { at = { 3.8, 8 } }, { at = { 5.3, 8 } }, { at = { 6.8, 8 } }, { at = { -3.8, 8 } } }";
        let scene = ada_with("a.lua", &brain).blue("bob", [2.0, 0.0], "brain = 'a.lua'");
        let mut play = scene.level(&format!("{}, {crates}", walled("hpa"))).start();
        [(); 3].map(|()| [play.wait(1.0).place("ada"), play.place("bob")])
    };
    assert_eq!(places(""), places("know.path_length(5, 12) know.path_length(-4, 11) know.can_see(0, 0, 9, 9)"));
}

#[test]
fn questions_are_paid_for_in_steps_and_their_arguments_are_checked() {
    let errors = |file: &str, source: &str| {
        let scene = ada_with(file, source).level(&walled("astar")).and("time_limit = 0.04");
        scene.save().run("run scene.lua").ok().err
    };
    let in_lua = |call: &str| errors("a.lua", &format!("return function(know)\nfor _ = 1, 4000 do {call} end end"));
    assert!(!in_lua("know.can_stand(0, 13)").contains("a.lua"));
    assert!(in_lua("know.path_length(0, 13)").contains("a.lua:2: the script ran for more than 100000 steps"));
    assert!(in_lua("know.can_see(1, 2)").contains("a.lua:2: can_see takes the numbers x1, z1, x2, z2"));
    let in_rules =
        |call: &str| errors("a.clp", &format!("; muss rules, version 2\n(defrule r => (loop-for-count 8000 {call}))"));
    assert!(!in_rules("(can-stand 0 13)").contains("a.clp"));
    assert!(in_rules("(path-length 0 13)").contains("steps is used up"));
    assert!(in_rules("(can-stand here 1)").contains("can-stand: expected a number, but got here"));
    let nodes = tree(&format!("<Sequence>{}</Sequence>", "<PathLength x='0' z='13'/>".repeat(4000)));
    assert!(errors("a.xml", &nodes).contains("cost more than 100000 steps"));
}

#[test]
fn rules_need_version_2_and_a_match_to_ask_unless_they_define_the_function() {
    let rule = "(defrule r (test (can-stand 1 2)) => (assert (goal flee)))";
    let run = |first_line: &str, line| Folder::default().with("a.clp", format!("{first_line}\n{rule}")).run(line);
    run("", "check a.clp").fails(2, &["a.clp:2: ", "; muss rules, version 2"]);
    run("; muss rules, version 2", "think a.clp").fails(2, &["a.clp:2: ", "only an agent in a match has a map"]);
    for first_line in ["", "; muss rules, version 2"] {
        let own = format!("{first_line}\n(deffunction can-stand (?x ?z) TRUE)");
        assert!(run(&own, "think a.clp").ok().out.contains("flee"));
    }
}
