//! `muss view RECORDING`

use std::fs;

use muss_protocol::{recording::Reader, wire::event::Kind};

use crate::{
    recorded,
    support::{Folder, MUSS, can_run, wait_for},
};

fn has_adapter() -> bool {
    can_run(&["sh", "-c", "ls /usr/share/vulkan/icd.d/lvp_icd*"])
}

#[test]
fn a_screenshot_of_an_old_recording_needs_no_world() {
    let folder = Folder::default().with("old.mcap", include_bytes!("../fixtures/recording-v1.mcap"));
    folder.run("view old.mcap --screenshot late.png --at-tick 99999").fails(2, &["old.mcap", "it ends at tick"]);
    folder.run("view missing.mcap").fails(2, &["missing.mcap"]);
    if has_adapter() {
        let picture = |tick: u32| {
            folder
                .run(&format!("view old.mcap --screenshot s.png --size 320x180 --quality lowest --at-tick {tick}"))
                .ok();
            fs::read(folder.path("s.png")).unwrap()
        };
        assert!(picture(0) != picture(50));
    }
}

#[test]
fn a_recordings_marks_show_while_their_decision_stands() {
    if !has_adapter() {
        return;
    }
    let folder = crate::marks::drawing("--in-process");
    let has_yellow = |tick: u32| {
        let view = "--follow ada --size 320x180 --quality lowest --panels";
        folder.run(&format!("view match.mcap --screenshot s.png --at-tick {tick} {view}")).ok();
        let file = std::io::Cursor::new(fs::read(folder.path("s.png")).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let samples = reader.next_frame(&mut pixels).unwrap().color_type.samples();
        pixels.chunks(samples).any(|pixel| pixel[0].min(pixel[1]) > 200 && pixel[2] < 150)
    };
    assert_eq!([10, 25, 40].map(has_yellow), [false, true, false]);
}

#[test]
fn the_timeline_steps_back_scrubs_and_jumps_to_kills_and_messages() {
    if !(has_adapter() && can_run(&["Xvfb", "-help"]) && can_run(&["sh", "-c", "command -v xdotool"])) {
        return;
    }
    let (folder, summary) = recorded("melee");
    let moments: Vec<_> = Reader::open(&folder.path("match.mcap")).unwrap().collect();
    let kill =
        moments.iter().position(|moment| moment.tick.events.iter().any(|event| event.kind() == Kind::Kill)).unwrap();
    let message = moments[..kill - 1].iter().rposition(|moment| !moment.transmissions.is_empty()).unwrap();
    let last = summary["ticks"].as_u64().unwrap() as usize;

    let server = folder.spawn("Xvfb", &["-displayfd", "1", "-noreset", "-screen", "0", "640x360x24"]);
    let display = format!(
        "DISPLAY=:{}",
        wait_for("Xvfb", || Some(server.output()).filter(|output| output.ends_with('\n'))).trim()
    );
    let start = |program, line: &str| {
        folder.spawn("env", &[display.as_str(), program].into_iter().chain(line.split(' ')).collect::<Vec<_>>())
    };
    let await_tick = |is_wanted: &dyn Fn(usize) -> bool| {
        wait_for("a tick in the title", || {
            let title = start("xdotool", "search --name muss: getwindowname").finish().out;
            title
                .split("paused at tick ")
                .nth(1)?
                .split_whitespace()
                .next()?
                .parse()
                .ok()
                .filter(|&tick| is_wanted(tick))
        })
    };
    let viewer = start(MUSS, "view match.mcap --at-tick 5 --size 640x360 --quality lowest");
    await_tick(&|tick| tick == 5);
    start("xdotool", "search --name muss: windowfocus --sync").finish().ok();
    let keys = [("bracketright", kill), ("comma", kill - 1), ("semicolon", message), ("End", last), ("Home", 0)];
    for (key, wanted) in keys.into_iter().chain([("period", 1)]) {
        start("xdotool", &format!("key {key}")).finish().ok();
        await_tick(&|tick| tick == wanted);
    }
    // The middle of the bar.
    start("xdotool", "search --name muss: mousemove --window %1 320 333 click 1").finish().ok();
    await_tick(&|tick| tick.abs_diff(last / 2) <= last / 100);
    start("xdotool", "key equal equal equal equal space").finish().ok();
    await_tick(&|tick| tick == last);
    start("xdotool", "key ctrl+q").finish().ok();
    viewer.finish().ok();
}
