//! No process of a program outlives its agent, its match or muss.
#![cfg(target_os = "linux")]

use super::{
    ada_with,
    programs::{has_python, python},
};
use crate::support::{Folder, wait_for};

/// At its first turn it starts a child, and one that leaves its session and is orphaned. It lists all three in `pids`.
fn forker(then: &str) -> String {
    python(&[
        "if not os.path.exists('pids'):",
        "    child = subprocess.Popen(['sleep', '999']).pid",
        "    script = 'sleep 999 > /dev/null & echo $!'",
        "    orphan = int(subprocess.check_output(['sh', '-c', script], start_new_session=True))",
        "    print(os.getpid(), child, orphan, 'listed', file=open('pids', 'w'), flush=True)",
        then,
    ])
}

fn await_processes(folder: &Folder) -> Vec<u32> {
    let listed = wait_for("the program's list", || Some(folder.read("pids")).filter(|text| text.contains("listed")));
    listed.split(' ').take(3).map(|id| id.parse().unwrap()).collect()
}

fn living(processes: &[u32]) -> usize {
    processes.iter().filter(|id| std::path::Path::new(&format!("/proc/{id}")).exists()).count()
}

fn group_of(process: u32) -> String {
    let status = std::fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
    status.rsplit(')').next().unwrap().split_whitespace().nth(2).unwrap().into()
}

#[test]
fn none_is_left_when_its_match_ends_or_it_crashes() {
    if !has_python() {
        return;
    }
    for (then, placement) in [("pass", "--in-process"), ("pass", "--listen 127.0.0.1:0"), ("1 / 0", "--in-process")] {
        let saves = "open('saved', 'w')\ntime.sleep(999)";
        let folder = ada_with("a.py", &(forker(then) + saves)).save();
        folder.run(&format!("run scene.lua --headless --allow-programs --ticks 3 {placement}")).ok();
        assert_eq!(living(&await_processes(&folder)), 0, "{then} {placement}");
        assert_eq!(folder.path("saved").exists(), then == "pass");
    }
}

#[test]
fn none_is_left_after_a_signal_to_muss_while_it_hangs() {
    if !has_python() {
        return;
    }
    for (signal, placement) in [("KILL", "--in-process"), ("KILL", "--listen 127.0.0.1:0"), ("INT", "--in-process")] {
        let folder = ada_with("a.py", &forker("time.sleep(999)")).save();
        let mut muss = folder.start(&format!("run scene.lua --headless --allow-programs --patience 999 {placement}"));
        let processes = await_processes(&folder);
        assert_eq!(living(&processes), 3);
        assert_ne!(group_of(processes[0]), group_of(muss.id()), "Ctrl-C on a terminal reaches the whole group");
        wait_for("muss to end", || {
            muss.signal(signal);
            muss.has_exited().then_some(())
        });
        wait_for("every process to end", || (living(&processes) == 0).then_some(()));
    }
}

#[test]
fn none_is_left_when_its_agent_dies() {
    if !has_python() {
        return;
    }
    let scene = ada_with("a.py", &forker("pass")).blue("cy", [-40.0, -40.0], "");
    let folder = scene.red("bob", [0.0, 4.0], "brain = 'sentry', facing = 180, sight = { range = 30 }").save();
    let lineup = muss::Lineup::new(folder.path("scene.lua").to_str().unwrap()).unwrap();
    let mut play = super::Play::new(&lineup.programs(muss::Programs::allowed()), 1);
    play.tick();
    let processes = await_processes(&folder);
    assert_eq!(living(&processes), 3);
    assert!(play.until(30.0, |play| !play.summary("ada").alive));
    wait_for("every process to end", || {
        play.tick();
        (living(&processes) == 0).then_some(())
    });
    assert!(!play.arena.has_ended());
}
