//! A program that misbehaves stops only its own agent.

use serde_json::Value;

use super::{
    Scene,
    programs::{IN_PROCESS, has_python, python},
};
use crate::support::agent;

/// Gives each brain to an agent of its name, beside one that behaves. Returns the summary and the log.
fn play(brains: &[(&str, String)], options: &str) -> (Value, String) {
    let good = python(&["answer = 'go-to -9 9'"]);
    let mut scene = Scene::default().file("good.py", &good).blue("good", [-9.0, 0.0], "brain = 'good.py'");
    for ((name, source), place) in brains.iter().zip(0_u8..) {
        let file = format!("{name}.py");
        scene = scene.file(&file, source).blue(name, [2.0 * f32::from(place), 0.0], &format!("brain = '{file}'"));
    }
    let finished = scene.save().run(&format!("{IN_PROCESS} {options}"));
    let log = finished.err.clone();
    (finished.json(), log)
}

#[track_caller]
fn assert_fault(summary: &Value, name: &str, words: &[&str]) {
    let fault = agent(summary, name)["fault"].as_str().unwrap_or_default();
    assert!(fault.starts_with(&format!("{name}.py: ")) && words.iter().all(|words| fault.contains(words)), "{fault}");
}

fn assert_the_good_one_played_on(summary: &Value) {
    let good = agent(summary, "good");
    assert!(good["fault"].is_null() && good["position"][2].as_f64() > Some(1.0), "{good}");
}

#[test]
fn one_that_crashes_floods_or_writes_nonsense_is_stopped_with_its_last_lines() {
    if !has_python() {
        return;
    }
    let gigabyte = |stream| python(&[&format!("for _ in range(1 << 14): sys.{stream}.write('x' * (1 << 16))")]);
    let (summary, log) = play(
        &[
            ("crash", python(&["print('thinking', file=sys.stderr)", "if know['time'] > 0: 1 / 0"])),
            ("quit", "print('bye', file=__import__('sys').stderr)".into()),
            ("out", gigabyte("stdout")),
            ("err", gigabyte("stderr")),
            ("chat", python(&["print('hello')"])),
            ("typo", python(&["answer = {'goal': 'flea'}"])),
            ("nosy", python(&["while True: print('{\"ask\": \"text\"}'); input()"])),
        ],
        "--ticks 30 --patience 100",
    );
    assert_fault(&summary, "crash", &["status 1", "line 6", "ZeroDivisionError: division by zero"]);
    assert_fault(&summary, "quit", &["ended before the match did", "bye"]);
    assert_fault(&summary, "out", &["a line of more than 1 MiB"]);
    assert_fault(&summary, "err", &["logged more than 4 MiB", "xxx"]);
    assert_fault(&summary, "chat", &["wrote \"hello\", which is not one line of JSON"]);
    assert_fault(&summary, "typo", &["there is no goal \"flea\""]);
    assert_fault(&summary, "nosy", &["more than 1000 questions"]);
    assert_the_good_one_played_on(&summary);
    assert!(summary["stopped_by_clock"].is_null());
    assert!(log.contains("crash.py (crash): thinking\n") && log.len() < 2 << 20, "{}", log.len());
}

#[test]
fn one_that_hangs_or_never_reads_is_stopped_by_the_clock() {
    if !has_python() {
        return;
    }
    let (summary, _) = play(
        &[
            ("hang", python(&["print('stuck', file=sys.stderr)", "time.sleep(999)"])),
            ("deaf", "while True: print('null')".into()),
        ],
        "--ticks 300 --patience 4",
    );
    assert_fault(&summary, "hang", &["no answer in 4 s (--patience)", "stuck"]);
    assert_fault(&summary, "deaf", &["read no input for 4 s"]);
    assert_the_good_one_played_on(&summary);
    assert_eq!(summary["stopped_by_clock"], true);
}

#[test]
fn in_a_tournament_one_that_always_hangs_plays_no_more() {
    if !has_python() {
        return;
    }
    let ring = Scene::default().blue("ada", [0.0, 0.0], "").red("bob", [0.0, 9.0], "").and("time_limit = 1");
    let folder =
        ring.save().with("in/hang.py", "print(file=open('../starts', 'a'), flush=True)\nimport time; time.sleep(999)");
    let line = "tournament in idle --scenario scene.lua --matches 40 --jobs 1 --allow-programs --unconfined --patience 0.15 --json";
    let results = folder.run(line).json();
    let hang = &results["standings"][1];
    assert_eq!(hang["forfeits"], 40, "{results}");
    assert!(folder.read("starts").lines().count() <= 16, "only the first round of matches is played");
    assert!(hang["error"].as_str().unwrap().starts_with("hang.py: the program gave no answer"), "{results}");
}
