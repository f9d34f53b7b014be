//! Users' text stays text, wherever it is shown.

use std::fs::File;

use muss_protocol::{
    kqml::Element,
    recording::{RELEASE, Reader, Writer},
};

use crate::{Drill, support::Folder};

const HOSTILE: &str = "=cmd()\x1b[2J\u{9b}<script>alert(1)</script>'\"&\u{202e}\n";

/// A scenario may not have such names, but a recording can come from anywhere.
pub(crate) fn rename_everything(folder: &Folder) {
    let mut reader = Reader::open(&folder.path("match.mcap")).unwrap();
    let mut plan = reader.plan().clone();
    let setting = plan.setting.as_mut().unwrap();
    let agents = setting.members.iter_mut().map(|member| &mut member.name);
    let associations = setting.associations.iter_mut().map(|association| &mut association.name);
    let brains = plan.brains.iter_mut().map(|brain| &mut brain.name);
    for name in agents.chain(associations).chain(brains) {
        name.insert_str(0, HOSTILE);
    }
    let mut writer =
        Writer::new(File::create(folder.path("hostile.mcap")).unwrap(), &(RELEASE.to_owned() + HOSTILE), &plan)
            .unwrap();
    for mut moment in reader.by_ref() {
        for decision in &mut moment.decisions {
            decision.goal = HOSTILE.into();
            decision.facts = vec![HOSTILE.into()];
            decision.rules = vec![HOSTILE.into()];
        }
        writer.write(&moment).unwrap();
    }
    let quoted = serde_json::to_string(HOSTILE).unwrap();
    let rename = |json: String, name| json.replace(&format!("\"{name}\""), &quoted);
    writer
        .finish(["drill", "ada", "blue", "hold"].into_iter().fold(reader.summary_json().unwrap().into(), rename))
        .unwrap();
}

fn has_no_control_characters(text: &str) -> bool {
    !text.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}')
}

#[test]
fn escapes_scripts_and_formulas_stay_text() {
    let drill = Drill::start("--record match.mcap");
    let live = drill.sniff("--count 1");
    let quoted = HOSTILE.replace('"', "\\\"");
    let said = drill.say(&format!("(tell :sender \"{quoted}\" :content \"{quoted}\")"), "--association blue").ok();
    let mut shown = vec![said, live.finish().ok()];
    let (folder, _) = drill.stop_after(3);
    rename_everything(&folder);
    let commands =
        ["sniff --diagram d.svg", "sniff --raw", "sniff --json", "replay", "replay --json", "replay --verify"];
    shown.extend(commands.map(|command| folder.run(&format!("{command} hostile.mcap"))));
    for run in &shown {
        let text = run.out.clone() + &run.err;
        assert!(has_no_control_characters(&text) && text.contains("<script>"), "{run:?}");
    }

    folder.run("report hostile.mcap").ok();
    for page in [folder.read("hostile.html"), folder.read("d.svg")] {
        assert!(has_no_control_characters(&page) && !page.contains("<script") && page.contains("&lt;script&gt;"));
    }
    assert_eq!(Element::parse(&folder.read("d.svg")).unwrap().name, "svg");

    folder.run("export hostile.mcap --out tables").ok();
    for table in ["tracks", "messages", "decisions", "agents"] {
        let text = folder.read(&format!("tables/{table}.csv"));
        let rows: Vec<_> = csv::Reader::from_reader(text.as_bytes()).into_records().map(Result::unwrap).collect();
        let cells = || rows.iter().flatten();
        assert!(has_no_control_characters(&text) && cells().all(|cell| !cell.starts_with('=')), "{table}");
        assert!(cells().any(|cell| cell.starts_with("'=cmd()\\u{1b}[2J")), "{table}");
    }
}
