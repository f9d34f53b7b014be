//! Matches side by side, and one after another.

use serde_json::Value;

use crate::{
    outputs::{digest_in_process, seats, share_by_multicast},
    support::{Folder, wait_for},
    usage::Usage,
};

/// The two have different agents. If one heard the other, it would take the speakers for guests, and its digest would
/// change.
#[test]
fn two_matches_at_once_do_not_hear_each_other() {
    let folder = Folder::default();
    let lines = ["battle --ticks 600", "melee"];
    let worlds = lines.map(|line| folder.host(&format!("world {line} --speed 10 --deadline none --json")));
    let [one, other] = worlds.each_ref().map(|(_, address)| folder.await_status(address, |_| true));
    let groups = |status: &Value| status["groups"].as_object().unwrap().values().cloned().collect::<Vec<_>>();
    assert!(groups(&one).iter().all(|group| !groups(&other).contains(group)));
    let mut nodes = Vec::new();
    for ((_, address), status) in worlds.iter().zip([one, other]) {
        let mut associations: Vec<_> = seats(&status).map(|seat| &seat["association"]).collect();
        associations.dedup();
        for _ in associations {
            nodes.push(folder.start(&format!("agent --world {address}")));
        }
    }
    for ((world, _), line) in worlds.into_iter().zip(lines) {
        let summary = world.finish().json();
        assert_eq!(summary["digest"], digest_in_process(&folder, line));
        assert!(share_by_multicast(&summary) >= 0.99, "{}", summary["radio"]);
    }
}

#[test]
fn two_hundred_matches_in_a_row_leak_nothing() {
    const WARM_UP: usize = 20;
    /// This is 5 KiB for each match.
    const MAX_GROWTH_KIB: u64 = 1024;
    let folder = Folder::default();
    let line = "melee --ticks 60";
    let (world, address) = folder.host(&format!("world {line} --matches forever --speed max --json"));
    let nodes = [(); 3].map(|()| folder.start(&format!("agent --world {address}")));
    let usage_after = |matches: usize| -> Vec<_> {
        wait_for("more matches", || (world.errors().matches("playing melee").count() > matches).then_some(()));
        [&world].into_iter().chain(&nodes).map(Usage::of).collect()
    };
    let early = usage_after(WARM_UP);
    let late = usage_after(WARM_UP + 200);
    for (early, late) in early.iter().zip(&late) {
        eprintln!("{early:?}, and 200 matches later {late:?}");
        assert_eq!(late.descriptors, early.descriptors);
        assert_eq!(late.threads, early.threads);
        assert!(late.memory_kib < early.memory_kib + MAX_GROWTH_KIB, "{early:?}, then {late:?}");
    }
    let summaries = world.interrupt().json_lines();
    assert_eq!(summaries[199]["seed"], 200);
    assert_eq!(summaries[199]["digest"], digest_in_process(&folder, &format!("{line} --seed 200")));
    for node in nodes {
        node.finish().ok();
    }
}
