//! Graphics and gamepads. Worlds and nodes need neither, so nothing here counts as a failure.

use muss_inspection::doctor::{Finding, Verdict};
#[cfg(feature = "viewer")]
use muss_renderer::{Display, diagnosis};

#[cfg(not(feature = "viewer"))]
pub(super) fn examine() -> Vec<Finding> {
    let finding = Finding::new("graphics", Verdict::Note, "this build has no viewer");
    vec![finding.help("to watch or play, build muss with its default features")]
}

#[cfg(feature = "viewer")]
pub(super) fn examine() -> Vec<Finding> {
    vec![graphics(), display(), gamepads()]
}

#[cfg(feature = "viewer")]
fn graphics() -> Finding {
    let note = |found: String| Finding::new("graphics", Verdict::Note, found);
    match diagnosis::adapter() {
        Ok(adapter) if adapter.is_software => note(format!("{} draws in software, which is slow", adapter.name))
            .help("if this machine has a graphics card, install its driver"),
        Ok(adapter) => Finding::new("graphics", Verdict::Ok, adapter.name),
        Err(error) => note(error.to_string()).help(
            "install your graphics card's driver; on Debian and Ubuntu, mesa-vulkan-drivers also works with none",
        ),
    }
}

#[cfg(feature = "viewer")]
fn display() -> Finding {
    match Display::open() {
        Ok(_) => Finding::new("display", Verdict::Ok, "a window can be opened"),
        Err(error) => Finding::new("display", Verdict::Note, error.to_string())
            .help("watch from another machine with `muss view --world`, or use `muss view --screenshot FILE.png`"),
    }
}

#[cfg(feature = "viewer")]
fn gamepads() -> Finding {
    let note = |found: String| Finding::new("gamepads", Verdict::Note, found);
    match diagnosis::gamepads() {
        Ok(names) if names.is_empty() => note("none was found, so the keyboard and mouse play".into())
            .help("plug one in; on Linux you must be allowed to read its /dev/input/event* file"),
        Ok(names) => Finding::new("gamepads", Verdict::Ok, names.join(", ")),
        Err(reason) => {
            note(format!("they cannot be read: {reason}")).help("on Linux, install libudev1 and run on the host")
        }
    }
}
