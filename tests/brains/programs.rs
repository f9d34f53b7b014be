//! Any program as a brain.

use serde_json::{Value, json};

use super::{Scene, ada_with};
use crate::support::{Folder, agent, can_run};

pub(super) const IN_PROCESS: &str = "run scene.lua --headless --in-process --json --allow-programs";

pub(super) fn has_python() -> bool {
    can_run(&["python3", "--version"])
}

/// A Python brain that runs these lines at each turn, and then gives `answer`.
pub(super) fn python(lines: &[&str]) -> String {
    let start = "import json, os, subprocess, sys, time\nfor line in sys.stdin:\n    know = json.loads(line)\n    answer = None";
    format!("{start}\n    {}\n    print(json.dumps(answer))\n", lines.join("\n    "))
}

fn skirmish() -> Scene {
    let blue = Scene::default().blue("ada", [0.0, 0.0], "").blue("cy", [2.0, 0.0], "");
    blue.red("bob", [0.0, 20.0], "brain = 'classic', facing = 180").level("size = { 60, 60 }")
}

fn has_no_fault(summary: &Value) -> bool {
    summary["agents"].as_array().unwrap().iter().all(|agent| agent["fault"].is_null())
}

#[test]
fn the_starters_in_lua_python_and_javascript_give_one_digest_in_any_placement() {
    if !has_python() || !can_run(&["node", "--version"]) {
        return;
    }
    let folder = skirmish().save();
    let play = |brain: &str, placement: &str| {
        let line =
            format!("run scene.lua --headless --json --ticks 90 --allow-programs --brain blue={brain} {placement}");
        let summary = folder.run(&line).json();
        assert!(has_no_fault(&summary) && agent(&summary, "ada")["shots"].as_u64() > Some(0), "{summary}");
        summary["digest"].clone()
    };
    folder.run("new lua --brain-kind lua").ok();
    let expected = play("lua/brain.lua", "--in-process");
    for (kind, file) in [("python-program", "py/brain.py"), ("javascript", "js/brain.js")] {
        let team = &file[..2];
        let advice = folder.run(&format!("new {team} --brain-kind {kind}")).ok().out;
        assert!(advice.contains(&format!("muss run {team}/scenario.lua --allow-programs\n")), "{advice}");
        assert_eq!(play(file, "--in-process"), expected, "{kind}");
    }
    assert_eq!(play("py/brain.py", "--processes agent --listen 127.0.0.1:0"), expected);
}

#[test]
fn it_reads_its_seed_every_part_of_a_message_and_null_for_what_is_absent() {
    if !has_python() {
        return;
    }
    let sender = r#"return function(know) return { sleep = 9, send = {
        { performative = "cfp", term = { "job", 3, 0.1, true, { "at", 'a "b"' } }, reply_by = 5 } } } end"#;
    let brain = python(&[
        "know['seed'] = [os.environ['MUSS_AGENT'], int(os.environ['MUSS_SEED'])]",
        "if know['messages']: json.dump(know, open('know.json', 'w'))",
    ]);
    let folder = ada_with("a.py", &brain).file("b.lua", sender).blue("cy", [3.0, 0.0], "brain = 'b.lua'").save();
    folder.run(&format!("{IN_PROCESS} --ticks 10")).ok();
    let know: Value = serde_json::from_str(&folder.read("know.json")).unwrap();
    let message = &know["messages"][0];
    assert_eq!(message["term"], json!(["job", 3, 0.1, true, ["at", "a \"b\""]]));
    assert_eq!([&message["sender"], &message["parameters"]["reply-by"]], ["cy", "5"]);
    assert_eq!([&message["element"]["attributes"]["name"], &message["element"]["children"][0]["text"]], ["job", "3"]);
    assert_eq!([know.get("target"), know.get("text"), know["self"].get("role")], [Some(&Value::Null); 3]);
    assert_eq!([&know["enemies"], &know["readings"]], [&json!([]), &json!({})]);
    assert_eq!(know["seed"], json!(["ada", muss_protocol::Random::derive_seed(1, "ada")]));
}

#[test]
fn its_questions_to_the_map_get_the_replies_that_lua_gets() {
    if !has_python() {
        return;
    }
    let lua = "return function(know) return { sleep = 9, send = { { term = { 'replies', know.can_stand(3, 3),
        know.can_stand(999, 0), know.can_see(0, 0, 3, 3), know.path_length(7.3, 9), know.path_length(999, 0) == nil
    } } } } end";
    let brain = python(&[
        "def ask(*question): print(json.dumps({'ask': question})); return json.loads(input())",
        "truths = [ask('can_stand', 3, 3), ask('can_stand', 999, 0), ask('can_see', 0, 0, 3, 3)]",
        "term = ['replies', *truths, ask('path_length', 7.3, 9), ask('path_length', 999, 0) is None]",
        "answer = {'sleep': 9, 'send': [{'term': term}]}",
    ]);
    let said = |file, source| ada_with(file, source).save().run(&format!("{IN_PROCESS} --ticks 3 --sniff")).ok().err;
    let replies = |log: String| log.lines().find(|line| line.contains("replies")).expect(&log).to_owned();
    assert_eq!(replies(said("a.py", &brain)), replies(said("a.lua", lua)));
}

#[test]
fn once_it_asks_for_the_text_every_turn_has_it() {
    if !has_python() {
        return;
    }
    let brain = python(&[
        "if know['text'] is None: print(json.dumps({'ask': 'text'})); open('first', 'a').write(json.loads(input()))",
        "else: open('later', 'w').write(know['text'])",
    ]);
    let folder = ada_with("a.py", &brain).red("bob", [0.0, 12.0], "").save();
    folder.run(&format!("{IN_PROCESS} --ticks 10")).ok();
    assert_eq!(folder.read("first").matches("The agent itself (self): name ada, association blue").count(), 1);
    let later = folder.read("later");
    assert!(later.contains("The nearest enemy on sight (target): name bob, seen, distance 12,"), "{later}");
    assert!(later.contains("\nIts health is over 30.\n"), "{later}");
}

#[test]
fn a_brain_that_thinks_and_then_sleeps_is_not_asked_in_the_ticks_between() {
    if !has_python() {
        return;
    }
    let brain =
        python(&["print(round(know['time']), file=open('turns', 'a'))", "answer = {'goal': 'go-to 0 9', 'sleep': 5}"]);
    let folder = ada_with("a.py", &brain).save();
    let summary = folder.run(&format!("{IN_PROCESS} --ticks 330")).json();
    assert_eq!(folder.read("turns"), "0\n5\n10\n");
    assert!(agent(&summary, "ada")["position"][2].as_f64() > Some(8.0));
}

#[test]
fn all_agents_are_asked_at_once() {
    if !has_python() {
        return;
    }
    // Neither answers until the other has been asked.
    let brain = python(&[
        "open(know['self']['name'], 'w')",
        "while not (os.path.exists('ada') and os.path.exists('cy')): time.sleep(0.01)",
    ]);
    let folder = skirmish().file("a.py", &brain).save();
    assert!(has_no_fault(&folder.run(&format!("{IN_PROCESS} --ticks 1 --brain blue=a.py --patience 60")).json()));
}

#[test]
fn a_world_waits_beyond_its_deadline_for_a_nodes_own_program() {
    if !has_python() {
        return;
    }
    let brain = python(&["time.sleep(0.3)", "answer = {'goal': 'attack-far', 'sleep': 60}"]);
    let folder = skirmish().file("a.py", &brain).save();
    let options = "--ticks 20 --json --deadline 50ms --speed max --patience 60";
    let (world, address) = folder.host(&format!("world scene.lua {options}"));
    let _nodes = ["blue", "red"].map(|side| {
        folder.start(&format!("agent --world {address} --association {side} --brain a.py --allow-programs"))
    });
    let summary = world.finish().json();
    let brains = "--brain blue=a.py --brain red=a.py --allow-programs";
    let (launcher, _) = folder.host(&format!("run scene.lua --headless {brains} {options}"));
    let launched = launcher.finish().json();
    assert_eq!([&summary["missed_ticks"], &launched["missed_ticks"]], [0, 0]);
    assert_eq!(summary["digest"], launched["digest"]);
}

#[test]
fn without_the_flag_none_starts_and_the_error_names_it() {
    let starts = "open('started', 'w')";
    let folder = ada_with("a.py", starts).red("bob", [0.0, 9.0], "").save().with("in/b.js", "").with("in/c.clp", "");
    for command in [
        "run scene.lua --headless",
        "run duel --headless --in-process --brain blue=a.py",
        "world scene.lua --in-process",
        "agent --brain a.py --world 127.0.0.1:0",
        "batch scene.lua",
        "tournament a.py classic",
        "check a.py",
        "check scene.lua",
    ] {
        folder.run(command).fails(2, &["a.py: this brain is a program", "--allow-programs"]);
    }
    let warnings = folder.run("tournament in idle --scenario duel --matches 1 --set time_limit=1").ok().err;
    assert!(warnings.contains("b.js is left out: ") && warnings.contains("--allow-programs"), "{warnings}");
    assert!(!folder.path("started").exists());
}

#[test]
fn a_program_never_travels_over_the_link() {
    if !has_python() {
        return;
    }
    let folder = ada_with("a.py", "open('started', 'w') # SECRET").save();
    folder.run("world scene.lua").fails(2, &["a.py: ", "muss agent --association blue --brain a.py --allow-programs"]);
    let lineup = muss::Lineup::new(folder.path("scene.lua").to_str().unwrap()).unwrap();
    let plan = lineup.programs(muss::Programs::allowed()).plan(1).unwrap();
    let mut sent = muss_protocol::wire::Briefing::from(&plan.briefing(1, [muss::AgentId(0)]));
    assert_eq!([&sent.brains[0].name, &sent.brains[0].source], ["a.py", ""]);
    sent.brains[0].source = folder.read("a.py");
    let refusal = muss_agent::BrainCache::default().crew(&sent.try_into().unwrap()).err().unwrap();
    assert!(refusal.message.contains("runs none that a world or a recording names"), "{refusal}");
}

#[test]
#[cfg(unix)]
fn a_missing_interpreter_and_an_agent_that_joins_from_outside_are_refused_before_the_match() {
    let folder = ada_with("a.js", "").save();
    let muss = crate::support::MUSS;
    let without_path = folder.spawn("env", &["PATH=", muss, "run", "scene.lua", "--headless", "--allow-programs"]);
    without_path.finish().fails(2, &["a.js: this program needs Node.js, and there is no node on the PATH"]);
    folder.run("new old --brain-kind python").ok();
    folder.run("check old/brain.py --allow-programs").fails(2, &["calls muss.main takes `external` seats"]);
}

#[test]
fn there_is_a_limit_to_their_number() {
    if has_python() {
        let folder = ada_with("a.py", "").blue("many", [0.0, 20.0], "count = 200, brain = 'a.py'").save();
        folder.run(IN_PROCESS).fails(2, &["201 agents have a program for a brain, and at most 200 may"]);
    }
}

#[test]
fn check_runs_a_program_for_one_decision() {
    if has_python() {
        let folder = Folder::default().with("good.py", python(&[])).with("bad.py", "def f(:\n");
        assert_eq!(folder.run("check good.py --allow-programs").ok().out, "good.py: ok: a brain of kind program\n");
        folder.run("check bad.py --allow-programs").fails(2, &["error: bad.py: ", "line 1", "SyntaxError"]);
    }
}

#[test]
fn saving_a_watched_program_restarts_it() {
    if !has_python() {
        return;
    }
    let version = |name: &str| python(&[&format!("open('{name}', 'w')")]);
    let folder = ada_with("a.lua", "return function() end").file("a.py", &version("first")).save();
    let (_world, address) = folder.host("world scene.lua");
    let _node = folder.start(&format!("agent --world {address} --brain a.py --watch --allow-programs"));
    crate::support::wait_for("the first version", || folder.path("first").exists().then_some(()));
    let folder = folder.with("a.py", version("second"));
    crate::support::wait_for("the second version", || folder.path("second").exists().then_some(()));
}

#[test]
fn the_schema_takes_the_answers_that_muss_takes() {
    let checker = std::env::var("MUSS_TEST_PYTHON").unwrap_or("python3".into());
    if !has_python() || !can_run(&[&checker, "-c", "import jsonschema"]) {
        return;
    }
    let good = json!([
        null, {}, "go-to 1 2", ["attack-far", "bob"], { "goal": null, "sticks": { "forward": 1, "shoot": true } },
        {
            "goal": "flee", "tactics": ["dodge"], "say": ["enemy", ["order", "hold"]], "why": "so", "manners": false,
            "send": [{ "performative": "cfp", "term": ["job", ["at", 1, true]], "reply_with": 3 }], "adopt": "bob",
            "draw": [["circle", 1, 2, 3]], "remember": [["job", 1]], "forget": ["job"], "sleep": 1, "wake": ["danger"],
        },
    ]);
    let bad = json!([
        3, "fly", { "gaol": "flee" }, { "goal": "flee", "sticks": {} }, { "sticks": { "shoot": 1 } }, { "sleep": -1 },
        { "wake": ["noise"] }, { "tactics": "dodge duck" }, { "send": [{ "term": [{ "a": 1 }] }] }, { "draw": [["star"]] },
    ]);
    let answers = [good.as_array().unwrap().clone(), bad.as_array().unwrap().clone()].concat();
    let expected: Vec<_> = (0..answers.len()).map(|index| good.get(index).is_some()).collect();
    let brain = python(&["answer = json.load(open('answers.json'))[int(know['self']['name'].split('-')[1]) - 1]"]);
    let scene = Scene::default().blue("n", [0.0, 0.0], &format!("count = {}, brain = 'a.py'", answers.len()));
    let folder = scene.file("a.py", &brain).file("answers.json", &json!(answers).to_string()).save();
    let summary = folder.run(&format!("{IN_PROCESS} --ticks 1 --patience 100")).json();
    let taken: Vec<_> = summary["agents"].as_array().unwrap().iter().map(|agent| agent["fault"].is_null()).collect();
    assert_eq!(taken, expected, "{summary}");

    let schema = folder.run("schema").ok().out;
    let script = "import json, sys, jsonschema
validator = jsonschema.Draft202012Validator(json.loads(sys.argv[1]))
validator.check_schema(validator.schema)
print(json.dumps([validator.is_valid(answer) for answer in json.load(open('answers.json'))]))";
    assert_eq!(folder.spawn(checker, &["-c", script, &schema]).finish().json(), json!(expected));
}
