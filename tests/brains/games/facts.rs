//! A game's facts and actions, in each language.

use muss::{Command, Lineup, Turn, game::Value};

use crate::{
    Scene, ada_with,
    programs::{has_python, python},
    support::Folder,
    tree,
};

/// Only a brain that reads each part of the game can give the right password, once, from what it knows.
const RIDDLE: &str = "zones = { { name = 'secret', at = { 0, 0 }, radius = 9, hidden = true },
                                { name = 'home', at = { 1, 0 }, radius = 4 } },
    objects = { { name = 'far', kind = 'gem', at = { 0, 9 } }, { name = 'near', kind = 'gem', at = { 1, 5 } } },
    game = {
      start = function(game)
        game:score('red', 7)
        game:publish('word', { of = 'all' })
        game:publish('word', { of = 'ada' }, { to = 'ada' })
        game:publish('word', { of = 'red' }, { to = 'red' })
      end,
      actions = {
        guess = function(game, agent, gem, zone, points, word, truth)
          game:count(agent, table.concat({ gem, zone, points, word, tostring(truth == true) }, '_'))
          return false, 'try-later'
        end,
        report = function(game, agent, why) game:finish({ reason = why }) end,
      },
    }";

#[test]
fn every_language_reads_the_game_and_acts_in_it() {
    let rules = "; muss rules, version 2
        (defrule guess (not (acted)) (object (name ?gem) (kind gem)) (zone (name ?zone) (inside TRUE))
            (score red ?points) (game word of ?word) => (assert (act guess ?gem ?zone ?points ?word TRUE)))
        (defrule report (acted (name guess) (ok FALSE) (why ?why)) => (assert (act report ?why)))";
    let think = "function(know)
          if know.acted then return { act = { 'report', not know.acted.ok and know.acted.why } } end
          local gem, zone = know.objects[1], know.zones[1]
          return gem and { act = { 'guess', gem.name, zone.name, know.scores.red, know.game.word.of, zone.inside } }
        end";
    let nodes = "<ReactiveFallback>
          <Sequence><Read fact='acted' slot='why' output='{why}'/><Act action='report {why}'/></Sequence>
          <Sequence>
            <Read fact='object' where='kind=gem' slot='name' output='{gem}'/>
            <Read fact='zone' where='inside=TRUE' slot='name' output='{zone}'/>
            <Read fact='score' where='side=red' slot='1' output='{points}'/>
            <Read fact='game' where='key=word' slot='2' output='{word}'/>
            <Act action='guess {gem} {zone} {points} {word} TRUE'/>
          </Sequence>
        </ReactiveFallback>";
    let mut brains = vec![
        ("a.clp", rules.to_owned()),
        ("a.lua", format!("return {think}")),
        ("plan.lua", format!("return {{ goals = {{}}, actions = {{}}, always = {think} }}")),
        ("a.xml", tree(nodes)),
    ];
    if has_python() {
        let lines = [
            "gems, zone, word = know['objects'], know['zones'][0], know['game']['word']['of']",
            "if gems: answer = {'act': ['guess', gems[0]['name'], zone['name'], know['scores']['red'], word, True]}",
            "if know['acted']: answer = {'act': ['report', know['acted']['why']]}",
        ];
        brains.push(("a.py", python(&lines)));
    }
    for (file, source) in brains {
        let folder = ada_with(file, &source).red("bob", [0.0, -30.0], "").and(RIDDLE).save();
        let play = |how: &str| folder.run(&format!("run scene.lua --ticks 30 --allow-programs --json {how}")).json();
        let summary = play("--in-process");
        assert_eq!(summary["agents"][0]["metrics"].to_string(), r#"{"near_home_7_ada_true":1}"#, "{file}");
        assert_eq!(summary["reason"], "try-later", "{file}");
        if file == "a.lua" {
            assert_eq!(play("--listen 127.0.0.1:0")["digest"], summary["digest"]);
        }
    }
}

#[test]
fn a_reasoner_in_rust_reads_the_game_and_acts_in_it() {
    let folder = Scene::default().blue("ada", [0.0, 0.0], "brain = 'external'").red("bob", [0.0, -30.0], "");
    let folder = folder.and(RIDDLE).save();
    let plan = Lineup::new(folder.path("scene.lua").to_str().unwrap()).unwrap().stop_after(30).plan(1).unwrap();
    let mut arena = muss::Arena::new(plan).unwrap();
    let text = |text: &str| Value::Text(text.into());
    let reasoner = move |turn: &mut Turn| {
        if let Some(acted) = turn.acted() {
            turn.act("report", [text(&acted.why)]).unwrap();
        } else if let (Some([gem, ..]), Some(Value::Record(word))) = (turn.objects(), turn.published("word")) {
            let points = Value::Number(turn.scores().find(|&(side, _)| side == "red").unwrap().1);
            let guess = [text(&gem.identity.name), text(&turn.zones()[0].name), points, word[0].1.clone()];
            assert!(turn.act("guess", [Value::Number(f64::NAN)]).is_err());
            turn.act("guess", guess).unwrap();
        }
        Command::default()
    };
    arena.seat("ada", reasoner).unwrap();
    while !arena.has_ended() {
        arena.step();
    }
    let summary = serde_json::to_value(arena.world().summary()).unwrap();
    assert_eq!(summary["agents"][0]["metrics"].to_string(), r#"{"near_home_7_ada_false":1}"#);
    assert_eq!(summary["reason"], "try-later");
}

#[test]
fn outside_a_game_its_facts_are_empty() {
    let brain = "return function(know)
          local count = #know.objects + #know.zones + #know.neutrals + #know.self.actions
          return { act = 'heal', why = `{count} {next(know.scores)} {next(know.game)} {know.acted} {know.self.carrying}` }
        end";
    assert_eq!(ada_with("a.lua", brain).start().wait(0.3).says("ada"), "0 nil nil nil nil");
}

#[test]
fn a_brain_knows_its_actions_and_what_it_carries_and_cannot_change_what_it_will_know() {
    let brain = "return function(know)
          local why = `{table.concat(know.self.actions, ' ')}, {know.self.carrying}, {#know.game.list} {know.zones[1].x}`
          table.clear(know.game.list)
          know.zones[1].x = 0
          return { why = why }
        end";
    let game = "roles = { medic = { actions = { 'heal' } } }, objects = { { name = 'kit' } },
        zones = { { name = 'home', at = { 5, 0 }, size = { 2, 2 } } },
        game = { actions = { heal = print, bomb = print },
                 start = function(game) game:give('ada', 'kit') game:publish('list', { 1, 2 }) end }";
    let scene = Scene::default().file("a.lua", brain).blue("ada", [0.0, 0.0], "brain = 'a.lua', role = 'medic'");
    assert_eq!(scene.and(game).start().wait(0.5).says("ada"), "heal, kit, 2 5");
}

#[test]
fn a_neutral_agent_is_known_but_never_fought() {
    let brain = "return function(know)
          return { goal = 'attack-far', why = `{#know.enemies} {know.danger} {know.neutrals[1] and know.neutrals[1].name}` }
        end";
    let scenario = "return { society = { { name = 'blue' }, { name = 'sheep', neutral = true } }, game = {}, agents = {
        { name = 'ada', association = 'blue', at = { 0, 0 }, brain = 'a.lua' },
        { name = 'dolly', association = 'sheep', at = { 0, 15 }, facing = 180, brain = 'a.lua' } } }";
    let folder = Folder::default().with("a.lua", brain).with("scene.lua", scenario);
    let mut play = crate::Play::new(&Lineup::new(folder.path("scene.lua").to_str().unwrap()).unwrap(), 1);
    play.wait(0.2).say("tell", "guest", ":association blue", "<enemy name='dolly' pos_x='0' pos_z='15'/>").wait(2.0);
    assert_eq!([play.says("ada"), play.says("dolly")], ["0 false dolly", "0 false ada"]);
    assert_eq!(play.summary("ada").shots + play.summary("dolly").shots, 0);
}

#[test]
fn sticks_stop_a_brain_where_the_rules_allow_only_goals() {
    let brain = "return function(know) return know.time < 1 and 'go-to 0 20' or { sticks = { forward = 1 } } end";
    let mut play = ada_with("a.lua", brain).and("rules = { sticks = false }").start();
    assert_eq!(play.wait(0.9).summary("ada").fault, None);
    let fault = play.wait(2.0).summary("ada").fault.unwrap();
    assert!(fault.starts_with("a.lua") && fault.contains("sticks = false"), "{fault}");
    assert!(play.place("ada").y < 6.0);
}

#[test]
fn a_program_keeps_its_state_while_its_agent_is_dead() {
    if !has_python() {
        return;
    }
    let program = python(&["first = globals().setdefault('first', know['time'])", "answer = {'act': ['born', first]}"]);
    let game = "game = {
        start = function(game) game:after(0.5, function() game:kill('ada') game:respawn('ada', { after = 1 }) end) end,
        actions = { born = function(game, _, time) if game.time > 1 then game:finish({ reason = `at {time}` }) end end } }";
    let folder = ada_with("a.py", &program).and(game).save();
    let summary = folder.run("run scene.lua --ticks 90 --in-process --allow-programs --json").json();
    assert_eq!(summary["reason"], "at 0");
}

#[test]
fn check_finds_a_misspelt_method_in_a_hook_that_has_not_run() {
    let game = "\ngame = { died = function(game, agent)\ngame:respwan(agent) end }";
    let folder = Scene::default().blue("ada", [0.0, 0.0], "").and(game).save();
    let line = 1 + folder.read("scene.lua").lines().position(|line| line.contains("respwan")).unwrap();
    folder.run("check scene.lua").fails(2, &[&format!("scene.lua:{line}"), "respwan", "did you mean \"respawn\"?"]);
    folder.run("check ctf hill search haul").ok();
}
