//! OpenArena's bots and SPADE's messages. Each runs in a network namespace that has only loopback.

use std::{
    ffi::OsStr,
    fs,
    path::Path,
    process::{Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

/// As many as `battle` has.
const BOTS: usize = 22;
const MODELS: [&str; 4] = ["Sarge", "Grunt", "Major", "Kyonshi"];
/// The time in which the bots join one by one and spread over the map, before measuring begins.
const SETTLING: Duration = Duration::from_secs(25);
const MEASURING: Duration = Duration::from_secs(30);

fn isolated(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new("unshare");
    let script = r#"PATH=$PATH:/usr/sbin:/sbin; ip link set lo up && exec "$@""#;
    command.args(["--map-root-user", "--net", "sh", "-c", script, "sh"]).arg(program).stdin(Stdio::null());
    command
}

/// CPU microseconds for each bot and second, above what the server takes with none.
pub(crate) fn openarena_bot_micros(peers: &Path) -> f64 {
    1e6 * (openarena_load(peers, BOTS) - openarena_load(peers, 0)) / BOTS as f64
}

/// The share of a core that capture the flag takes, at the game's own 20 ticks a second and skill 4 of 5.
fn openarena_load(peers: &Path, bots: usize) -> f64 {
    let libraries = peers.join("openarena/usr/lib");
    let home = tempfile::tempdir().unwrap();
    let game = home.path().join("baseoa");
    let join =
        |bot: usize| format!("addbot {} 4 {} 0 bot{bot}\nwait 16\n", MODELS[bot / 2 % 4], ["red", "blue"][bot % 2]);
    fs::create_dir(&game).unwrap();
    fs::write(game.join("bots.cfg"), format!("devmap oa_bases7\nwait 10\n{}", (0..bots).map(join).collect::<String>()))
        .unwrap();
    let mut command = isolated(libraries.join("ioquake3/ioq3ded"));
    command.args(["+set", "fs_basepath"]).arg(libraries.join("openarena-server"));
    command.args(["+set", "fs_homepath"]).arg(home.path());
    let settings = "com_basegame=baseoa dedicated=1 com_hunkMegs=256 sv_maxclients=64 sv_pure=0 g_gametype=4 \
        g_logsync=1 capturelimit=0 fraglimit=0 timelimit=0";
    command.args(settings.split(' ').flat_map(|setting| ["+set"].into_iter().chain(setting.split('='))));
    let mut server = command.args(["+exec", "bots.cfg"]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let cpu_seconds = || {
        let times = fs::read_to_string(format!("/proc/{}/schedstat", server.id())).unwrap();
        times.split(' ').next().unwrap().parse::<f64>().unwrap() / 1e9
    };
    sleep(SETTLING);
    let before = cpu_seconds();
    let start = Instant::now();
    sleep(MEASURING);
    let load = (cpu_seconds() - before) / start.elapsed().as_secs_f64();
    let log = fs::read_to_string(game.join("games.log")).unwrap();
    server.kill().unwrap();
    server.wait().unwrap();
    let playing = log.matches("ClientBegin:").count() - log.matches("ClientDisconnect:").count();
    assert!(playing == bots && (bots == 0 || log.contains("Kill:")), "OpenArena's bots did not all play:\n{log}");
    load
}

pub(crate) fn spade_message_micros(peers: &Path) -> f64 {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/scale/spade_messages.py");
    let output = isolated(peers.join("spade/bin/python")).arg(script).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout).trim().parse();
    printed.unwrap_or_else(|_| panic!("SPADE failed: {}", String::from_utf8_lossy(&output.stderr)))
}
