//! Running the real binary from tests.

use std::{
    ffi::OsStr,
    fs::{self, File},
    net::{Ipv4Addr, SocketAddrV4, UdpSocket},
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
    time::{Duration, Instant},
};

use serde_json::Value;
use socket2::{Domain, Socket, Type};
use tempfile::TempDir;

pub const MUSS: &str = env!("CARGO_BIN_EXE_muss");
/// The longest that a test waits for anything. Only a broken product takes this long.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// The muss under test. `MUSS_TEST_BINARY` names another build, such as an earlier release.
pub fn binary() -> PathBuf {
    std::env::var_os("MUSS_TEST_BINARY").unwrap_or(MUSS.into()).into()
}

/// Calls `probe` until it returns a value.
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Whether a command that a test needs works here. If it does not and `MUSS_REQUIRE_TOOLS` is set, the test fails.
pub fn can_run(words: &[&str]) -> bool {
    let works = Command::new(words[0]).args(&words[1..]).output().is_ok_and(|output| output.status.success());
    assert!(works || std::env::var_os("MUSS_REQUIRE_TOOLS").is_none(), "{words:?} does not work");
    if !works {
        eprintln!("skipped: this test needs {words:?} to work");
    }
    works
}

/// A temporary folder that commands run in.
pub struct Folder(TempDir);

impl Default for Folder {
    fn default() -> Self {
        Self(TempDir::new().unwrap())
    }
}

impl Folder {
    /// Where muss keeps what it would otherwise keep in the user's home.
    pub const STATE: &str = ".state";

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    /// Adds a file.
    pub fn with(self, file: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), contents).unwrap();
        self
    }

    /// Returns a file's text, which is empty if the file is missing.
    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap_or_default()
    }

    /// Starts any program here, with no display and no world in its environment.
    pub fn spawn(&self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Running {
        let logs = TempDir::new().unwrap();
        let log = |name| File::create(logs.path().join(name)).unwrap();
        let mut command = Command::new(program);
        for variable in ["DISPLAY", "WAYLAND_DISPLAY", "MUSS_WORLD", "MUSS_KEY", "RUST_LOG"] {
            command.env_remove(variable);
        }
        command.env("XDG_STATE_HOME", self.path(Self::STATE));
        command.args(arguments).current_dir(self.path("")).stdin(Stdio::null()).stdout(log("out")).stderr(log("err"));
        Running { child: command.spawn().unwrap(), logs }
    }

    /// Starts `muss` with arguments that are separated by spaces.
    pub fn start(&self, line: &str) -> Running {
        self.spawn(binary(), &line.split_whitespace().collect::<Vec<_>>())
    }

    pub fn run(&self, line: &str) -> Finished {
        self.start(line).finish()
    }

    /// Starts `run` or `world` on a free port, and returns the process and its address.
    pub fn host(&self, line: &str) -> (Running, String) {
        let folder = TempDir::new().unwrap();
        let file = folder.path().join("address");
        let extra = ["--listen", "127.0.0.1:0", "--address-file", file.to_str().unwrap()];
        let mut host = self.spawn(binary(), &line.split_whitespace().chain(extra).collect::<Vec<_>>());
        let address = wait_for("the world's address", || {
            let has_exited = host.has_exited();
            let address = fs::read_to_string(&file).ok();
            assert!(address.is_some() || !has_exited, "{}", host.errors());
            address
        });
        (host, address.trim().into())
    }

    /// Waits until a world's status satisfies `is_wanted`, and returns it. `world` may be followed by more options.
    pub fn await_status(&self, world: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        wait_for("the world's status", || {
            serde_json::from_str(&self.run(&format!("status --json --world {world}")).out).ok().filter(&is_wanted)
        })
    }

    pub fn await_tick(&self, world: &str, tick: u64) -> Value {
        self.await_status(world, |status| status["tick"].as_u64() >= Some(tick))
    }
}

/// A child process, which is killed when this is dropped.
pub struct Running {
    child: Child,
    logs: TempDir,
}

impl Running {
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn signal(&self, name: &str) {
        send_signal(self.id(), name);
    }

    pub fn has_exited(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    pub fn output(&self) -> String {
        read_lossily(&self.logs.path().join("out"))
    }

    pub fn errors(&self) -> String {
        read_lossily(&self.logs.path().join("err"))
    }

    /// Waits until its standard error contains `words`.
    pub fn await_error(&self, words: &str) {
        wait_for(words, || self.errors().contains(words).then_some(()));
    }

    pub fn finish(mut self) -> Finished {
        let status = wait_for("a process to end", || self.child.try_wait().unwrap());
        Finished { status, out: self.output(), err: self.errors() }
    }

    /// Sends Ctrl-C, and waits for the process to end.
    pub fn interrupt(self) -> Finished {
        self.signal("INT");
        self.finish()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

pub fn send_signal(process: u32, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {process}")]).status().unwrap().success());
}

fn read_lossily(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap()).into()
}

#[derive(Debug)]
pub struct Finished {
    pub status: ExitStatus,
    pub out: String,
    pub err: String,
}

impl Finished {
    /// Asserts that it succeeded.
    #[track_caller]
    pub fn ok(self) -> Self {
        assert!(self.status.success(), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok().out).unwrap()
    }

    #[track_caller]
    pub fn json_lines(self) -> Vec<Value> {
        self.ok().out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Asserts that it exited with this status, and that its standard error contains each of `words`.
    #[track_caller]
    pub fn fails(&self, status: i32, words: &[&str]) {
        assert_eq!(self.status.code(), Some(status), "{self:#?}");
        assert!(words.iter().all(|words| self.err.contains(words)), "expected {words:?} in {self:#?}");
    }
}

/// Returns one agent's part of a summary.
pub fn agent<'a>(summary: &'a Value, name: &str) -> &'a Value {
    summary["agents"].as_array().unwrap().iter().find(|agent| agent["name"] == name).unwrap()
}

/// A plain UDP socket on one radio group, as any other program would open it.
pub struct RadioSocket {
    socket: UdpSocket,
    group: SocketAddrV4,
}

impl RadioSocket {
    pub fn join(status: &Value, association: &str) -> Self {
        let group: SocketAddrV4 = status["groups"][association].as_str().unwrap().parse().unwrap();
        let socket = Socket::new(Domain::IPV4, Type::DGRAM, None).unwrap();
        socket.set_reuse_address(true).unwrap();
        socket.set_recv_buffer_size(4 << 20).ok();
        socket.bind(&group.into()).unwrap();
        socket.join_multicast_v4(group.ip(), &Ipv4Addr::LOCALHOST).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        Self { socket: socket.into(), group }
    }

    pub fn send(&self, datagram: impl AsRef<[u8]>) {
        let socket = Socket::new(Domain::IPV4, Type::DGRAM, None).unwrap();
        socket.set_multicast_if_v4(&Ipv4Addr::LOCALHOST).unwrap();
        socket.send_to(datagram.as_ref(), &self.group.into()).unwrap();
    }

    pub fn receive(&self) -> String {
        let mut buffer = [0; 2000];
        let length = self.socket.recv(&mut buffer).unwrap();
        String::from_utf8_lossy(&buffer[..length]).into()
    }

    pub fn await_message(&self, words: &str) -> String {
        std::iter::repeat_with(|| self.receive()).find(|message| message.contains(words)).unwrap()
    }
}
