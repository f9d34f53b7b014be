//! Recordings and captures that are cut, damaged, tampered with, or from another release.

use std::fs::{self, File};

use muss_protocol::{
    Random,
    recording::{Error, Flaw, Moment, RELEASE, Reader, Writer},
    wire::recording::Plan,
};

use crate::{recorded, support::Folder};

fn bytes_of(arguments: &str) -> Vec<u8> {
    fs::read(recorded(arguments).0.path("match.mcap")).unwrap()
}

fn read(bytes: &[u8]) -> Result<(Vec<Moment>, Option<Flaw>), Error> {
    let mut reader = Reader::from_bytes(bytes.into())?;
    Ok((reader.by_ref().collect(), reader.flaw().cloned()))
}

/// Writes `match.mcap` again as `changed.mcap`, with correct checksums.
fn rewrite(folder: &Folder, release: &str, change: impl FnOnce(&mut Plan, &mut Vec<Moment>, &mut String)) {
    let mut reader = Reader::open(&folder.path("match.mcap")).unwrap();
    let mut moments: Vec<_> = reader.by_ref().collect();
    let mut plan = reader.plan().clone();
    let mut summary = reader.summary_json().unwrap().to_owned();
    change(&mut plan, &mut moments, &mut summary);
    let mut writer = Writer::new(File::create(folder.path("changed.mcap")).unwrap(), release, &plan).unwrap();
    for moment in &moments {
        writer.write(moment).unwrap();
    }
    writer.finish(summary).unwrap();
}

#[test]
fn a_recording_cut_at_any_byte_opens_up_to_there_or_holds_nothing() {
    let bytes = bytes_of("duel --ticks 35 --brain blue=idle --brain red=idle");
    let (whole, _) = read(&bytes).unwrap();
    let mut reached = vec![0];
    for length in 0..bytes.len() {
        let ticks = match Reader::from_bytes(bytes[..length].into()) {
            Err(Error::Empty) => 0,
            Err(other) => panic!("cut at {length}: {other}"),
            Ok(mut reader) => {
                let moments: Vec<_> = reader.by_ref().collect();
                assert!(reached.contains(&moments.len()) || whole.starts_with(&moments), "cut at {length}");
                assert_eq!(reader.flaw(), Some(&Flaw::Cut), "cut at {length}");
                moments.len()
            }
        };
        if reached.last() != Some(&ticks) {
            reached.push(ticks);
        }
    }
    assert!(reached.is_sorted() && reached.ends_with(&[31, 36]) && reached.contains(&1), "{reached:?}");
}

#[test]
fn every_tool_opens_a_cut_recording_and_says_so() {
    let bytes = bytes_of("squads --ticks 300");
    let folder = Folder::default().with("cut.mcap", &bytes[..bytes.len() / 2]).with("stub.mcap", &bytes[..100]);
    for command in ["replay", "replay --verify", "report", "export", "sniff"] {
        assert!(folder.run(&format!("{command} cut.mcap")).ok().err.contains("cut.mcap: the recording is cut short"));
        folder.run(&format!("{command} stub.mcap")).fails(2, &["stub.mcap", "holds nothing"]);
    }
}

#[test]
fn a_changed_byte_is_noticed_and_what_comes_before_it_is_kept() {
    let bytes = bytes_of("duel --ticks 300");
    let mut random = Random::new(1);
    let (whole, _) = read(&bytes).unwrap();
    for _ in 0..1000 {
        let mut changed = bytes.clone();
        let at = random.below(bytes.len());
        changed[at] ^= 1 + random.below(255) as u8;
        if let Ok((moments, flaw)) = read(&changed) {
            assert!(whole.starts_with(&moments) && flaw.is_some(), "byte {at}");
        }
    }
}

#[test]
fn tampering_fails_verification_at_its_tick_and_agent() {
    let (folder, summary) = recorded("squads --ticks 200");
    let name = |agent: u32| summary["agents"][agent as usize]["name"].as_str().unwrap();
    let check = |change: &dyn Fn(&mut Plan, &mut Vec<Moment>, &mut String), finding: &str| {
        rewrite(&folder, RELEASE, change);
        folder.run("replay changed.mcap --verify").fails(1, &["changed.mcap", finding]);
    };
    rewrite(&folder, RELEASE, |_, _, _| {});
    folder.run("replay changed.mcap --verify").ok();
    check(
        &|_, ticks, _| ticks[101].tick.commands[3].forward -= 0.5,
        &format!("tick 101 differs, in {}'s commands", name(3)),
    );
    check(&|_, ticks, _| ticks[1].decisions[2].facts.clear(), &format!("tick 1 differs, in {}'s commands", name(2)));
    check(
        &|_, ticks, _| ticks[60].snapshot.as_mut().unwrap().bodies[7].x += 1.0,
        &format!("60 differs, in {}'s", name(7)),
    );
    check(&|plan, _, _| plan.placements[4].facing = Some(1.5), &format!("tick 0 differs, in {}'s body", name(4)));
    check(&|plan, _, _| plan.placements[4].sight = None, "its plan has a bad sense");
    check(&|_, ticks, _| drop(ticks.remove(77)), "damaged at tick 77");
    check(&|_, ticks, _| ticks[9].tick.commands[0].agent = 999, "damaged at tick 9");
    check(&|_, ticks, _| ticks.truncate(151), "tick 150 differs");
    check(&|_, _, json| *json = json.replace("\"winner\":null", "\"winner\":\"red\""), "200 differs, in the summary");
    let mut moments = Reader::open(&folder.path("match.mcap")).unwrap();
    let said = moments.find_map(|moment| moment.transmissions.into_iter().next()).unwrap();
    let finding = format!("tick {} differs, in {}'s message", said.tick, name(said.sender()));
    check(&|_, ticks, _| ticks[said.tick as usize].transmissions[0].text.push(' '), &finding);
}

#[test]
fn another_release_opens_and_only_verification_declines() {
    let (folder, summary) = recorded("duel --ticks 100");
    rewrite(&folder, "0.0.7", |_, _, _| {});
    assert_eq!(folder.run("replay changed.mcap --verify --json").json(), summary);
    rewrite(&folder, "0.0.7", |plan, _, _| plan.setting.as_mut().unwrap().rules.as_mut().unwrap().acceleration = 1.0);
    folder.run("replay changed.mcap --verify").fails(1, &["cannot be verified", "muss 0.0.7 made it"]);
    assert_eq!(folder.run("replay changed.mcap --json").json(), summary);
    folder.run("report changed.mcap").ok();
}

#[test]
fn a_newer_version_is_refused_by_name() {
    let record = |opcode: u8, body: &[u8]| [&[opcode][..], &(body.len() as u64).to_le_bytes(), body].concat();
    let channel = record(4, b"\x01\0\0\0\x07\0\0\0/header\0\0\0\0\0\0\0\0");
    let header = record(5, &[&b"\x01\0"[..], &[0; 20], b"\x08\x03\x12\x059.0.0"].concat());
    let folder = Folder::default().with("new.mcap", [&b"\x89MCAP0\r\n"[..], &channel, &header].concat());
    folder.run("replay new.mcap").fails(2, &["new.mcap", "version 3", "muss 9.0.0", "use a newer muss"]);
}

#[test]
fn a_cut_or_damaged_capture_is_read_as_far_as_it_goes() {
    let (folder, _) = recorded("squads --ticks 60");
    let whole = folder.run("sniff match.mcap --raw --pcap radio.pcap").ok().out;
    let bytes = fs::read(folder.path("radio.pcap")).unwrap();
    let mut random = Random::new(2);
    for _ in 0..25 {
        let mut changed = bytes[..random.below(bytes.len())].to_vec();
        fs::write(folder.path("bad.pcap"), &changed).unwrap();
        let cut = folder.run("sniff bad.pcap --raw");
        assert!(whole.starts_with(&cut.out) && matches!(cut.status.code(), Some(0 | 2)), "{cut:?}");
        for byte in &mut changed {
            if random.chance(0.02) {
                *byte = !*byte;
            }
        }
        fs::write(folder.path("bad.pcap"), &changed).unwrap();
        let damaged = folder.run("sniff bad.pcap --pcap again.pcap --diagram bad.svg");
        assert!(matches!(damaged.status.code(), Some(0 | 2)), "{damaged:?}");
    }
}
