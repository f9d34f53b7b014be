//! What holds for every reasoner. Each kind has the same soldier here: it walks to (20, 0), and fights and reports
//! any enemy on sight. It answers a `ping` with a `pong`.

use muss::Lineup;

use crate::{
    ada_with,
    programs::{has_python, python},
    scene::Scene,
    support::Folder,
    tree,
};

struct Kind {
    file: &'static str,
    /// The source of the soldier that every kind has.
    soldier: String,
    /// The file of a team that ships with muss, relative to `scripts/starters`.
    team: &'static str,
    /// The source of a brain that loops forever once an enemy is on sight.
    endless: String,
}

fn kinds() -> [Kind; 4] {
    let rules = "(defrule fight (declare (salience 1)) (enemy-on-sight) => (assert (goal attack-far) (say enemy)))
        (defrule walk => (assert (goal go-to 20 0)))
        (defrule answer (message (performative ping) (sender ?who)) => (assert (say pong ?who hello)))";
    let answers = "local function answers(know)
          local ping = know.messages[1]
          return { ping and { performative = 'pong', receiver = ping.sender, content = 'hello' } }
        end";
    let script = "return function(know)
          local goal = know.enemy_on_sight and 'attack-far' or 'go-to 20 0'
          return { goal = goal, say = { 'enemy' }, send = answers(know) }
        end";
    let planner = "return {
          goals = { { name = 'win', priority = 2, wants = { won = true } }, { name = 'travel', wants = { there = true } } },
          actions = {
            { name = 'fight', needs = { enemy_on_sight = true }, gives = { won = true }, does = 'attack-far' },
            { name = 'walk', gives = { there = true }, does = 'go-to 20 0' },
          },
          always = function(know) return { say = { 'enemy' }, send = answers(know) } end,
        }";
    let nodes = "<ReactiveSequence>
          <ForceSuccess><Sequence>
            <Read fact='message' where='performative=ping' slot='sender' output='{who}'/><Say words='pong {who} hello'/>
          </Sequence></ForceSuccess>
          <ReactiveFallback>
            <ReactiveSequence><Is facts='enemy-on-sight'/><Say words='enemy'/><Pursue goal='attack-far'/></ReactiveSequence>
            <Pursue goal='go-to 20 0'/>
          </ReactiveFallback>
        </ReactiveSequence>";
    let spin = "function(know) while know.enemy_on_sight do end end";
    [
        Kind {
            file: "rules.clp",
            soldier: rules.into(),
            team: "clips.clp",
            endless: "(defrule spin (enemy-on-sight) => (while TRUE do))".into(),
        },
        Kind {
            file: "script.lua",
            soldier: format!("{answers}\n{script}"),
            team: "lua.lua",
            endless: format!("return {spin}"),
        },
        Kind {
            file: "planner.lua",
            soldier: format!("{answers}\n{planner}"),
            team: "../brains/goap.lua",
            endless: format!("return {{ senses = {{ stuck = {spin} }}, goals = {{}}, actions = {{}} }}"),
        },
        Kind {
            file: "tree.xml",
            soldier: tree(nodes),
            team: "../brains/tree.xml",
            endless: tree("<Repeat num_cycles='-1'><AlwaysSuccess/></Repeat>"),
        },
    ]
}

impl Kind {
    fn scene(&self) -> Scene {
        ada_with(self.file, &self.soldier)
    }
}

#[test]
fn a_match_has_one_digest_in_one_process_and_across_many() {
    for Kind { file, team, .. } in kinds() {
        let source =
            std::fs::read_to_string(format!("{}/scripts/starters/{team}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let leader = format!("brain = '{file}', rank = 'spartan'");
        let squad = format!("brain = '{file}', count = 3");
        let scene = ada_with(file, &source).blue("boss", [3.0, 0.0], &leader).blue("blue", [0.0, -4.0], &squad);
        let folder = scene.red("red", [0.0, 30.0], &format!("{squad}, facing = 180")).save();
        let line = "run scene.lua --ticks 240 --json";
        let [in_process, across_processes] =
            ["--in-process", "--listen 127.0.0.1:0"].map(|how| folder.run(&format!("{line} {how}")).json());
        assert_eq!(in_process["digest"], across_processes["digest"], "{file}");
        assert_ne!(in_process["radio"]["sent"], 0, "{file}");
    }
}

#[test]
fn one_brain_in_rules_lua_a_tree_and_python_gives_one_digest() {
    let rules = "; muss rules, version 2
        (defrule fight (declare (salience 1)) (target (name ?who)) => (assert (goal attack-far ?who) (say enemy)))
        (defrule walk => (assert (goal go-to 0 20)))
        (defrule answer (heard ?who ping count ?n) => (assert (say pong ?who count ?n)))";
    let lua = "return function(know)
          local ping = know.messages[1]
          return {
            goal = know.target and { 'attack-far', know.target.name } or 'go-to 0 20',
            say = { know.target and 'enemy' },
            send = { ping and { performative = 'pong', receiver = ping.sender, term = ping.term } },
          }
        end";
    let nodes = "<ReactiveSequence>
          <ForceSuccess><Sequence>
            <Read fact='heard' slot='1' output='{who}'/><Read fact='heard' slot='4' output='{n}'/>
            <Send performative='pong' receiver='{who}' term='count {n}'/>
          </Sequence></ForceSuccess>
          <ReactiveFallback>
            <ReactiveSequence><Read fact='target' slot='name' output='{it}'/><Say words='enemy'/><Pursue goal='attack-far {it}'/></ReactiveSequence>
            <Pursue goal='go-to 0 20'/>
          </ReactiveFallback>
        </ReactiveSequence>";
    let program = python(&[
        "target = know['target']",
        "answer = {'goal': ['attack-far', target['name']], 'say': ['enemy']} if target else {'goal': 'go-to 0 20'}",
        "answer['send'] = [{'performative': 'pong', 'receiver': m['sender'], 'term': m['term']} for m in know['messages']]",
    ]);
    let pinger = "local n = 0 return function() n += 1
        return n < 4 and { send = { { performative = 'ping', term = { 'count', n } } } } or nil end";
    let play = |file: &str, source: &str| {
        let scene = ada_with(file, source).file("ping.lua", pinger).blue("bob", [-9.0, 0.0], "brain = 'ping.lua'");
        let scene = scene.red("grunt", [4.0, 15.0], "brain = 'classic', facing = 180, spawn_at = 1");
        scene.save().run("run scene.lua --ticks 200 --in-process --allow-programs --json").json()
    };
    let expected = play("a.clp", rules);
    let ada = &expected["agents"][0];
    assert!(ada["shots"].as_u64() > Some(0) && ada["messages_sent"].as_u64() > Some(3), "{expected}");
    let mut others = vec![("a.lua", lua.to_owned()), ("a.xml", tree(nodes))];
    if has_python() {
        others.push(("a.py", program));
    }
    for (file, source) in others {
        assert_eq!(play(file, &source)["digest"], expected["digest"], "{file}");
    }
}

#[test]
fn being_watched_changes_nothing() {
    for kind in kinds() {
        let folder = kind.scene().red("grunt", [10.0, 5.0], "").save();
        let lineup = Lineup::new(folder.path("scene.lua").to_str().unwrap()).unwrap();
        let [(plain_digest, plain_has_facts), (watched_digest, watched_has_facts)] = [false, true].map(|explain| {
            let mut arena = muss::Arena::new(lineup.plan(1).unwrap()).unwrap();
            let decisions: Vec<_> = (0..90).flat_map(|_| arena.step_with(explain, |_, _| {}).decisions).collect();
            (arena.world().digest(), decisions.iter().any(|decision| !decision.facts.is_empty()))
        });
        assert_eq!(plain_digest, watched_digest, "{}", kind.file);
        assert!(watched_has_facts && !plain_has_facts, "{}", kind.file);
    }
}

#[test]
fn an_enemy_interrupts_a_walk_which_goes_on_afterwards() {
    for kind in kinds() {
        let mut play = kind.scene().red("grunt", [18.0, 2.0], "health = 10, spawn_at = 1").start();
        assert_eq!(play.goals("ada", 10.0), ["go-to", "attack-far", "go-to"], "{}", kind.file);
        assert!(play.distance("ada", [20.0, 0.0]) < 1.0, "{}", kind.file);
    }
}

#[test]
fn only_a_superiors_order_is_obeyed() {
    for kind in kinds() {
        let mut play =
            kind.scene().blue("boss", [-5.0, 5.0], "rank = 'spartan'").blue("peer", [-5.0, -5.0], "").start();
        play.say("achieve", "peer", ":receiver ada :association blue", "<hold/>").wait(6.0);
        assert!(play.distance("ada", [20.0, 0.0]) < 1.0 && play.messages_with("(sorry").len() == 1, "{}", kind.file);
        play.say("achieve", "boss", ":receiver ada :association blue", "<go-to pos_x='20' pos_z='10'/>").wait(4.0);
        assert!(play.distance("ada", [20.0, 10.0]) < 1.0, "{}", kind.file);
    }
}

#[test]
fn sightings_are_reported_at_a_limited_rate_and_any_message_is_answered_once() {
    for kind in kinds() {
        let mut play = kind.scene().blue("bob", [-9.0, 0.0], "").red("grunt", [0.0, 8.0], "health = 1000").start();
        play.wait(0.5).say("ping", "bob", ":receiver ada :association blue", "hi").wait(3.0);
        assert_eq!(play.messages_with("<enemy name='grunt'").len(), 7, "{}", kind.file);
        assert_eq!(play.messages_with("(pong :sender ada :receiver bob").len(), 1, "{}", kind.file);
    }
}

#[test]
fn no_decision_holds_up_a_match() {
    for Kind { file, endless, .. } in kinds() {
        let scene = ada_with(file, &endless).blue("bob", [5.0, 0.0], "task = { go_to = { 5, -10 } }");
        let mut play = scene.red("grunt", [0.0, 10.0], "").start();
        assert!(play.wait(4.0).distance("bob", [5.0, -10.0]) < 1.0, "{file}");
        // A tree's loop takes one turn in each decision, and so has no budget to run out of.
        let expected = (!file.ends_with(".xml")).then(|| format!("{file}:1"));
        let place = play.summary("ada").fault.map(|fault| fault.split(": ").next().unwrap().to_owned());
        assert_eq!(place, expected);
    }
}

#[test]
fn stored_brains_still_play_and_newer_ones_are_refused() {
    for (file, source, version, newer) in [
        ("old.lua", include_str!("../fixtures/brain-v1.lua"), "version = 1", "version = 2, novelty = 1"),
        ("old.lua", include_str!("../fixtures/goap-v1.lua"), "version = 1", "version = 2, novelty = 1"),
        ("old.xml", include_str!("../fixtures/tree-v4.xml"), "format=\"4\"", "format=\"5\""),
    ] {
        let mut play = ada_with(file, source).red("grunt", [0.0, 10.0], "").start();
        assert!(play.until(20.0, |play| !play.summary("grunt").alive), "{source}");
        let folder = Folder::default().with(file, source.replace(version, newer));
        folder.run(&format!("check {file}")).fails(2, &[file, "and this muss reads"]);
    }
}
