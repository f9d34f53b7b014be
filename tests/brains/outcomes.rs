//! A brain learns what has come of its goal.

use crate::{Play, Scene, ada_with, tree};

pub(crate) const FINDERS: [&str; 3] = ["astar", "hpa", "navmesh"];

/// A block at 0 8, a thin wall at -8 0, and a sealed room round 8 -8.
pub(crate) const WALLS: &str = "walls = {
    { at = { 0, 8 }, size = { 6, 3, 4 } }, { at = { -8, 0 }, size = { 0.2, 3, 4 } },
    { at = { 8, -5 }, size = { 6.2, 3, 0.2 } }, { at = { 8, -11 }, size = { 6.2, 3, 0.2 } },
    { at = { 5, -8 }, size = { 0.2, 3, 6.2 } }, { at = { 11, -8 }, size = { 0.2, 3, 6.2 } } }";

pub(crate) fn walled(finder: &str) -> String {
    format!("size = {{ 32, 32 }}, navigation = {{ finder = '{finder}' }}, {WALLS}")
}

/// A brain whose goal is this Lua expression, and whose reason is its outcome.
pub(crate) fn pursuer(goal: &str) -> String {
    format!(
        "return function(know)
           local o = know.outcome
           return {{ goal = {goal}, why = o and `{{o.status}}{{o.why and ' ' .. o.why or ''}}` or 'none' }}
         end"
    )
}

pub(crate) fn ada_pursues(goal: &str) -> Scene {
    ada_with("a.lua", &pursuer(goal))
}

/// The same, with more in her table.
pub(crate) fn ada_as(more: &str, goal: &str) -> Scene {
    Scene::default().file("a.lua", &pursuer(goal)).blue("ada", [0.0, 0.0], &format!("brain = 'a.lua', {more}"))
}

impl Play {
    pub(crate) fn outcome(&self) -> String {
        self.reasons("ada").concat()
    }

    /// Plays for this long, and returns the outcomes that ada read, in order and without repeats.
    pub(crate) fn outcomes(&mut self, seconds: f32) -> Vec<String> {
        let mut outcomes = Vec::new();
        for _ in 0..(30.0 * seconds) as u32 {
            self.tick();
            outcomes.push(self.outcome());
        }
        outcomes.dedup();
        outcomes.retain(|outcome| outcome != "none");
        outcomes
    }
}

#[test]
fn a_place_that_cannot_be_reached_fails_within_a_second_with_every_finder() {
    let cases = [
        ("0 8", "failed blocked"),
        ("-8 0", "failed blocked"),
        ("8 -8", "failed no-way"),
        ("5.3 -8", "failed no-way"),
        ("0 17", "failed outside-level"),
        ("1e30 0", "failed outside-level"),
    ];
    for finder in FINDERS {
        for (place, failure) in cases {
            let mut play = ada_pursues(&format!("'go-to {place}'")).level(&walled(finder)).start();
            assert_eq!(play.outcomes(1.0), [failure], "{place} by {finder}");
            assert!(play.outcomes(3.0) == [failure], "{place} by {finder}: it changed on the way");
        }
    }
}

#[test]
fn a_sealed_room_far_off_on_a_large_level_fails_as_quickly() {
    for finder in FINDERS {
        let cell = if finder == "navmesh" { "size = { 120, 120 }" } else { "size = { 1000, 1000 }, cell = 1" };
        let level = format!("{cell}, navigation = {{ finder = '{finder}' }}, {WALLS}");
        let far = if finder == "navmesh" { 55.0 } else { 480.0 };
        let scene = Scene::default().file("a.lua", &pursuer("'go-to 8 -8'")).level(&level);
        let mut play = scene.blue("ada", [-far, far], "brain = 'a.lua'").start();
        assert_eq!(play.outcomes(1.0), ["failed no-way"], "{finder}");
    }
}

#[test]
fn a_place_that_can_be_reached_runs_and_is_then_done_even_beside_a_wall() {
    for finder in FINDERS {
        for place in [[0.0, 13.0], [-8.2, 0.0], [4.8, -8.0], [16.0, 0.0]] {
            let mut play = ada_pursues(&format!("'go-to {} {}'", place[0], place[1])).level(&walled(finder)).start();
            assert_eq!(play.outcomes(5.0), ["running", "done"], "{place:?} by {finder}");
            assert!(play.distance("ada", place) < 1.5);
        }
    }
}

#[test]
fn a_new_place_never_shows_the_last_ones_done() {
    let brain = "local places, leg, log = { 3.3, -2, 5 }, 1, {}
        return function(know)
          local outcome = know.outcome
          if outcome and outcome.status == 'done' and leg <= #places then
            assert(outcome.goal == 'go-to' and outcome.x == places[leg] and outcome.z == 0)
            table.insert(log, math.abs(know.self.x - places[leg]) < 0.6 and 'there' or 'early')
            leg += 1
          end
          return { goal = places[leg] and { 'go-to', places[leg], 0 }, why = `{table.concat(log, ' ')} {outcome and outcome.status}` }
        end";
    assert_eq!(ada_with("a.lua", brain).start().wait(5.0).outcome(), "there there there done");
}

#[test]
fn crates_that_seal_a_place_fail_it_once_they_are_known() {
    let ring = "crates = (function() local all = {}
        for x = -2, 2 do for z = -2, 2 do
          if math.max(math.abs(x), math.abs(z)) == 2 then table.insert(all, { at = { 1.5 * x, 8 + 1.5 * z } }) end
        end end return all end)()";
    for finder in FINDERS {
        let level = format!("size = {{ 32, 32 }}, navigation = {{ finder = '{finder}' }}, {ring}");
        let mut play = ada_pursues("'go-to 0 8'").level(&level).start();
        assert!(play.until(10.0, |play| play.outcome().starts_with("failed")), "{finder}");
    }
}

#[test]
fn an_agent_that_gets_no_nearer_is_stuck() {
    assert_eq!(ada_as("body = { speed = 0 }", "'go-to 9 0'").start().outcomes(1.0), ["failed stuck"]);
    let passage = "size = { 60, 20 }, cell = 0.2, walls = {
        { at = { 4, 5.35 }, size = { 4, 3, 9.3 } }, { at = { 4, -5.35 }, size = { 4, 3, 9.3 } } }";
    let mut play = ada_pursues("'go-to 25 0'").blue("bob", [4.0, 0.0], "").level(passage).start();
    assert_eq!(play.outcomes(6.0), ["running", "failed stuck"]);
}

#[test]
fn a_goal_with_nothing_to_work_on_fails_within_a_second() {
    for (goal, why) in [
        ("seek-health", "no-item"),
        ("seek-ammo", "no-item"),
        ("seek-cover", "no-cover"),
        ("seek-friend", "no-friend"),
        ("attack-far", "no-enemy"),
        ("attack-cover", "no-enemy"),
        ("backup", "no-call"),
        ("follow bob", "not-found"),
        ("follow ada", "no-such-agent"),
        ("guard 99 0", "outside-level"),
    ] {
        let mut play = ada_pursues(&format!("'{goal}'")).blue("bob", [45.0, 45.0], "").start();
        assert_eq!(play.wait(1.0).outcome(), format!("failed {why}"), "{goal}");
    }
}

#[test]
fn picking_an_item_up_is_done_and_stays_done() {
    for kind in ["health", "ammo"] {
        let goal = format!("'seek-{kind}'");
        let level = format!("items = {{ {{ kind = '{kind}', at = {{ 0, 5 }} }} }}");
        assert_eq!(ada_as(&format!("{kind} = 5"), &goal).level(&level).start().outcomes(3.0), ["running", "done"]);
        assert_eq!(ada_pursues(&goal).level(&level).start().wait(0.5).outcome(), "failed not-needed");
    }
}

#[test]
fn goals_that_seek_a_state_are_done_in_it() {
    let with_enemy = |goal| ada_pursues(goal).red("eve", [0.0, 14.0], "");
    assert_eq!(with_enemy("'seek-enemy'").start().wait(0.5).outcome(), "done");
    let cover = "crates = { { at = { 0, 4 } } }";
    assert_eq!(with_enemy("'seek-cover'").level(cover).start().outcomes(2.0), ["running", "done"]);
    assert_eq!(with_enemy("know.time > 0.2 and 'flee' or nil").start().outcomes(6.0), ["running", "done"]);
    assert_eq!(ada_pursues("'seek-friend'").blue("bob", [0.0, 9.0], "").start().outcomes(2.0), ["running", "done"]);
    let mut play = ada_pursues("'backup'").blue("bob", [0.0, -7.0], "").start();
    play.say("tell", "bob", ":association blue", "<help pos_x='0' pos_z='-7'/>");
    assert!(play.outcomes(3.0).ends_with(&["running".into(), "done".into()]));
}

#[test]
fn every_language_gives_up_a_place_that_fails_and_goes_to_another() {
    let rules = "; muss rules, version 2
        (defrule note (outcome (goal go-to) (status failed) (why blocked) (x 0) (z 8)) => (assert (remember gave-up)))
        (defrule first (not (remembered gave-up)) => (assert (goal go-to 0 8)))
        (defrule second (remembered gave-up) => (assert (goal go-to 4 0)))";
    let by_reading = tree(
        r#"<Sequence><ReactiveFallback><Read fact="outcome" where="status=failed and z=8"/><Pursue goal="go-to 0 8"/></ReactiveFallback>
           <Pursue goal="go-to 4 0"/></Sequence>"#,
    );
    let by_attempts = tree(
        r#"<Sequence><Inverter><Attempt goal="go-to 0 8"/></Inverter><Attempt goal="go-to -2 0"/><Attempt goal="go-to 4 0"/>
           <Pursue goal="hold"/></Sequence>"#,
    );
    let goap = "local has_failed = false
        return {
          senses = { gave_up = function(know)
            has_failed = has_failed or (know.outcome and know.outcome.status == 'failed')
            return has_failed
          end },
          goals = { { name = 'be there', wants = { there = true } } },
          actions = {
            { name = 'first', needs = { gave_up = false }, gives = { there = true }, does = 'go-to 0 8' },
            { name = 'second', cost = 2, gives = { there = true }, does = 'go-to 4 0' },
          },
        }";
    for (file, source) in [("a.clp", rules), ("a.xml", &by_reading), ("b.xml", &by_attempts), ("a.lua", goap)] {
        let mut play = ada_with(file, source).level(&walled("astar")).start();
        let went_west = play.until(1.5, |play| play.place("ada").x < -1.4);
        assert_eq!(went_west, file == "b.xml", "{file}");
        assert!(play.wait(2.0).distance("ada", [4.0, 0.0]) < 0.6, "{file}");
    }
}
