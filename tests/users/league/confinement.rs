//! What a program in a tournament cannot do. Each probe is run unconfined too, to show that it would notice.

use std::{fs, net::TcpListener};

use super::{bidders, can_confine, standing, zip_of};
use crate::support::{Folder, binary, can_run, wait_for};

const PLAY: &str = "tournament in/probe --against idle --scenario bid.lua --matches 1 --json --allow-programs";
const ANSWER: &str = "for _ in sys.stdin: print('null')";

fn with_probe(folder: Folder, source: &str) -> Folder {
    folder
        .with("in/probe/team.toml", "brain = 'probe.py'")
        .with("in/probe/probe.py", format!("import os, socket, subprocess, sys\n{source}"))
}

#[test]
fn it_cannot_read_other_files_write_outside_its_scratch_folder_or_reach_a_socket() {
    if !can_confine() {
        return;
    }
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let folder = bidders(&[1]).with("marks.txt", "secret");
    #[cfg(unix)]
    let _named_socket = std::os::unix::net::UnixListener::bind(folder.path("socket")).unwrap();
    let source = format!(
        "os.listdir('.'), open('team.toml'), open(__import__('tempfile').mkstemp(dir={scratch})[1], 'w')
done = []
for name, attempt in dict(
    entry=lambda: open('{root}/in/b1.lua'),
    beside=lambda: open('../b1.lua'),
    teacher=lambda: open('{root}/marks.txt'),
    outside=lambda: open('{root}/written', 'w'),
    own=lambda: open('written', 'w'),
    tcp=lambda: socket.create_connection(('127.0.0.1', {port})),
    unix=lambda: socket.socket(socket.AF_UNIX).connect('{root}/socket'),
    variable=lambda: os.environ['XDG_STATE_HOME'],
    memory=lambda: __import__('mmap').mmap(-1, 2 << 30, flags=2),
).items():
    try:
        attempt()
        done.append(name)
    except (OSError, KeyError):
        pass
sys.exit(f'<{{\" \".join(done)}}>')",
        scratch = "os.environ.get('XDG_STATE_HOME') and '.'",
        root = folder.path("").display(),
        port = listener.local_addr().unwrap().port(),
    );
    let folder = with_probe(folder, &source);
    let error = |flag| standing(&folder.run(&format!("{PLAY} {flag}")).json(), "probe")["error"].to_string();
    let confined = error("");
    assert!(confined.contains("<>"), "{confined}");
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err() && !folder.path("written").exists());
    let unconfined = error("--unconfined");
    assert!(unconfined.contains("<entry beside teacher outside own tcp unix variable memory>"), "{unconfined}");
}

#[test]
fn its_processes_are_capped_and_none_outlives_its_match_or_a_killed_tournament() {
    if !can_confine() {
        return;
    }
    let seconds = format!("600.{}", std::process::id());
    let sleepers = || {
        let lines = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .filter_map(|process| fs::read(process.path().join("cmdline")).ok());
        lines.filter(|line| *line == format!("sleep\0{seconds}\0").as_bytes()).count()
    };
    let start =
        format!("subprocess.Popen(['sleep', '{seconds}'], start_new_session=True, stdin=-3, stdout=-3, stderr=-3)");
    let folder = with_probe(bidders(&[]), &format!("for _ in range(200): {start}\n{ANSWER}"));
    let results = folder.run(&format!("{PLAY} --patience 100")).json();
    assert!(standing(&results, "probe")["error"].to_string().contains("BlockingIOError"), "{results}");
    wait_for("the first sleepers to go", || (sleepers() == 0).then_some(()));

    let folder = with_probe(folder, &format!("{start}.wait()"));
    let running = folder.start(&format!("{PLAY} --patience 100"));
    wait_for("a sleeper", || (sleepers() == 1).then_some(()));
    running.signal("KILL");
    wait_for("the last sleeper to go", || (sleepers() == 0).then_some(()));
}

#[test]
fn without_bubblewrap_programs_are_refused_unless_the_teacher_says_unconfined() {
    let folder = bidders(&[1, 2]);
    let run = |flags: &[&str]| {
        let binary = binary();
        let words = [
            "PATH=/nowhere",
            binary.to_str().unwrap(),
            "tournament",
            "in",
            "--scenario",
            "bid.lua",
            "--matches",
            "1",
            "--allow-programs",
        ];
        folder.spawn("env", &[&words, flags].concat()).finish()
    };
    run(&[]).fails(2, &["programs cannot be confined", "--unconfined"]);
    run(&["--unconfined"]).ok();
}

#[test]
fn an_agent_that_calls_muss_main_plays_over_a_relayed_link_and_its_faults_are_its_own() {
    let python = std::env::var("MUSS_TEST_PYTHON").unwrap_or("python3".into());
    if !can_confine() || !can_run(&[&python, "-c", "import muss"]) {
        return;
    }
    let agent = |body: &str| format!("import muss, os, time\ndef think(me):\n    {body}\nmuss.main(think)");
    let folder = bidders(&[10])
        .with("py/good.zip", zip_of(&[("t/bot.py", &agent("print('thinking'); me.act('bid', 20)"))]))
        .with("py/raises.py", agent("1 / 0"))
        .with("py/exits.py", agent("os._exit(3)"))
        .with("py/hangs.py", agent("time.sleep(999)"));
    let bin = std::path::Path::new(&python).parent().unwrap().display();
    let path = format!("PATH={bin}:{}", std::env::var("PATH").unwrap());
    let line = "tournament py --against in/b10.lua --scenario bid.lua --matches 2 --json --allow-programs --patience 8 --site site";
    let binary = binary();
    let words: Vec<_> = [&*path, binary.to_str().unwrap()].into_iter().chain(line.split(' ')).collect();
    let results = folder.spawn("env", &words).finish().json();
    assert_eq!(standing(&results, "good")["wins"], 2, "{results}");
    assert_eq!(standing(&results, "b10")["forfeits"], 0, "{results}");
    for (entry, words) in [("raises", "ZeroDivisionError"), ("exits", "status 3"), ("hangs", "no answer in 8 s")] {
        assert!(standing(&results, entry)["error"].to_string().contains(words), "{results}");
    }
    let opponents_page = fs::read_dir(folder.path("site/entries"))
        .unwrap()
        .flatten()
        .find(|file| file.file_name().to_string_lossy().contains("b10"));
    assert_eq!(fs::read_to_string(opponents_page.unwrap().path()).unwrap().matches(">watch<").count(), 2);
}
