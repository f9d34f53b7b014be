//! The commands and their flags, JSON fields and CSV columns.

use serde_json::Value;

use crate::{assert_no_brain_failed, support::Folder, users_folder};

/// The output has each field of the release's `outputs/NAME.json`, with a value of the same type.
#[track_caller]
fn assert_has_released_fields(folder: &Folder, name: &str, output: &Value) {
    let released = serde_json::from_str(&folder.read(&format!("outputs/{name}.json"))).unwrap();
    compare_fields(&released, output, name);
}

/// A list is compared by its first entry. A null matches any value, but the field must be there.
fn compare_fields(released: &Value, output: &Value, path: &str) {
    match (released, output) {
        (Value::Object(fields), Value::Object(_)) => {
            for (key, value) in fields {
                let path = format!("{path}.{key}");
                compare_fields(value, output.get(key).unwrap_or_else(|| panic!("{path} is missing")), &path);
            }
        }
        (Value::Array(released), Value::Array(output)) => {
            if let (Some(released), Some(output)) = (released.first(), output.first()) {
                compare_fields(released, output, path);
            }
        }
        (Value::Null, _) | (_, Value::Null) => {}
        _ => assert_eq!(std::mem::discriminant(released), std::mem::discriminant(output), "{path} is {output}"),
    }
}

#[track_caller]
fn assert_starts_with_columns(csv: &str, columns: &str) {
    let header = csv.lines().next().unwrap();
    assert!(format!("{header},").starts_with(&format!("{columns},")), "{header}");
}

/// A last `--help` ends the command once everything before it has been parsed.
#[test]
fn every_flag_is_still_understood() {
    let folder = Folder::default();
    folder.run("run --no-such-flag --help").fails(2, &["--no-such-flag"]);
    folder.run("run --radio smoke --help").fails(2, &["smoke"]);
    for line in include_str!("flags.txt").lines().filter(|line| !line.starts_with('#')) {
        if cfg!(feature = "viewer") || !(line.starts_with("view") || line.contains("--play")) {
            folder.run(&format!("{line} --help")).ok();
        }
    }
    assert!(folder.run("--version").ok().out.starts_with("muss "));
}

#[test]
fn every_built_in_name_can_be_listed_and_played() {
    let folder = Folder::default();
    let scenarios = "battle squads duel melee rally crowd fort tanks rescue";
    let brains = "veteran classic classic-gp evolved tree goap tank tank-classic tank-player sentry idle facilitator \
        medic wounded";
    let listed = folder.run("list").ok().out;
    for name in scenarios.split(' ').chain(brains.split(' ')).chain(["external"]) {
        assert!(listed.lines().any(|line| line.split(' ').next() == Some(name)), "{name}");
    }
    let with_settings = [
        "battle --set loss=0.1 --set delay=0.1 --set range=50 --mute horde",
        "crowd --set agents=20 --set square=10 --set health=50",
        "fort --set rampart=false",
        "rally --set x=1 --set z=2",
        "rescue --set facilitator=false",
        "tanks --set tanks=4 --set waves=2 --set wave_seconds=1 --set start=grid --set size=1000 --set debris=5 \
         --set health=100",
    ];
    let with_brains = brains.split(' ').map(|brain| {
        if brain.starts_with("tank") {
            format!("tanks --set size=1000 --brain hunters={brain}")
        } else {
            format!("duel --brain blue={brain}")
        }
    });
    for line in scenarios.split(' ').chain(with_settings).map(String::from).chain(with_brains) {
        let run = folder.run(&format!("run {line} --in-process --ticks 5 --json"));
        assert!(!run.err.contains("warning"), "{line}: {}", run.err);
        assert_no_brain_failed(&run.json());
    }
}

#[test]
fn each_command_prints_its_json_fields() {
    let folder = users_folder().with("failing.lua", "return function() error('out of ideas') end");
    for (name, line) in [
        ("summary", "run duel --brain blue=failing.lua --headless --listen 127.0.0.1:0"),
        ("tournament", "tournament classic idle+mute --scenario duel --matches 2 --seed 5 --jobs 1"),
        ("evolve", "evolve --fitness thesis-b --population 4 --generations 1"),
        ("think", "think classic --facts danger"),
        ("path", "path levels/yard.map --algorithm hpa --picture yard.png"),
        ("why", "replay stored/match.mcap --why scout-1 --at-tick 5"),
    ] {
        assert_has_released_fields(&folder, name, &folder.run(&format!("{line} --json")).json());
    }
    for file in ["champion.gp", "champion.svg", "champion.checkpoint", "yard.png"] {
        assert!(folder.path(file).is_file(), "{file}");
    }
    folder.run("run drill.lua --set brain=idle --in-process --ticks 30 --record drill.mcap").ok();
    let message = folder.run("sniff drill.mcap --json --from captain --to pupil --performative propose --count 1");
    assert_has_released_fields(&folder, "message", &message.json());
}

#[test]
fn a_world_serves_a_node_and_the_commands_that_inspect_it() {
    let folder = users_folder();
    let (world, address) = folder.host("world rally --speed 1 --matches forever --json");
    let run = |line: &str| folder.run(&format!("{line} --world {address}"));
    let status = run("status --json").json();
    assert_has_released_fields(&folder, "status", &status);
    assert!(status["state"] == "waiting" && status["groups"]["blue"].is_string(), "{status}");
    // Whether multicast passes depends on the machine, and so does the exit status.
    assert_has_released_fields(&folder, "doctor", &serde_json::from_str(&run("doctor --json").out).unwrap());

    let node = folder.start(&format!("agent --association humans --brain stored/veteran.clp --world {address}"));
    assert_eq!(folder.await_tick(&address, 1)["state"], "running");
    let question = "(ask-one :receiver blue-1 :content \"<position/>\")";
    let say = ["say", question, "--association", "blue", "--wait", "--timeout", "60", "--json", "--world", &address];
    let replies = folder.spawn(crate::support::binary(), &say).finish().json_lines();
    assert!(replies[0]["sender"] == "blue-1" && replies[0]["in_reply_to"].is_string(), "{replies:?}");
    assert_eq!(run("sniff --count 1 --json").json_lines().len(), 1);

    let summary: Value = serde_json::from_str(world.interrupt().out.lines().last().unwrap()).unwrap();
    assert_eq!(summary["ended"], "interrupted");
    node.finish().ok();
}

#[test]
fn each_table_starts_with_its_columns() {
    let folder = users_folder();
    folder.run("export stored/match.mcap").ok();
    for (table, columns) in [
        ("tracks", "tick,time,agent,association,x,y,z,facing,health,ammo,crouching,goal"),
        ("events", "tick,time,kind,agent,victim,x,y,z"),
        ("messages", "tick,time,association,performative,sender,receiver,content,reply_with,in_reply_to,listeners"),
        ("decisions", "tick,time,agent,goal,rules,facts"),
        ("agents", "agent,association,side,brain,alive,health,ammo,kills,shots,hits,friendly_hits,sent,received"),
    ] {
        let csv = folder.read(&format!("stored/match-csv/{table}.csv"));
        assert_starts_with_columns(&csv, columns);
        assert!(csv.lines().count() > 1, "{table}");
    }
    let batch = folder.run("batch duel --ticks 5 --seeds 1..2 --sweep loss=0,0.5 --shard 0/2").ok().out;
    assert_starts_with_columns(&batch, folder.read("stored/batch.csv").lines().next().unwrap());
    let decisions = folder.run("think classic --all").ok().out;
    let columns = "danger,health-ok,ammo-ok,team-near,enemy-on-sight,enemy-near,cover,help-call,goal,say";
    assert_starts_with_columns(&decisions, columns);
}

#[test]
fn a_new_team_of_each_kind_passes_its_check() {
    let folder = Folder::default();
    for (kind, brain) in [("clips", "clp"), ("lua", "lua"), ("goap", "lua"), ("tree", "xml"), ("python", "py")] {
        folder.run(&format!("new {kind} --brain-kind {kind}")).ok();
        folder.run(&format!("check {kind}/scenario.lua")).ok();
        assert!(folder.path(&format!("{kind}/brain.{brain}")).is_file(), "{kind}");
    }
}

#[test]
fn bad_input_exits_with_2_and_a_failure_with_1() {
    let folder = Folder::default();
    folder.run("run no-such-scenario --in-process").fails(2, &["no-such-scenario"]);
    let (world, address) = folder.host("world duel");
    drop(world);
    folder.run(&format!("status --world {address}")).fails(1, &[&address]);
}
