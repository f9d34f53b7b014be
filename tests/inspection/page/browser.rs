//! A headless Chromium with no network, driven by the DevTools protocol over a pipe.

use std::{
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, ChildStdin, Command, Stdio},
    sync::mpsc::{self, Receiver},
};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{PATIENCE, can_run, wait_for};

const WITHOUT_NETWORK: [&str; 4] = ["unshare", "--user", "--map-root-user", "--net"];
/// Chromium reads commands from descriptor 3, and answers on 4. Its own sandbox does not start as root.
const LAUNCH: &str = "exec chromium --headless --no-sandbox --disable-gpu --disable-dev-shm-usage --no-first-run \
    --user-data-dir=\"$HOME\" --remote-debugging-pipe about:blank 3<&0 4>&1 </dev/null >/dev/null 2>&1";

pub(super) struct Browser {
    process: Child,
    commands: ChildStdin,
    answers: Receiver<Value>,
    last_id: u64,
    session: Option<Value>,
    _profile: TempDir,
}

impl Browser {
    /// Returns `None` if the test must skip.
    pub(super) fn start() -> Option<Self> {
        if !can_run(&[&WITHOUT_NETWORK[..], &["chromium", "--version"]].concat()) {
            return None;
        }
        let profile = TempDir::new().unwrap();
        let mut command = Command::new(WITHOUT_NETWORK[0]);
        command.args(&WITHOUT_NETWORK[1..]).args(["sh", "-c", LAUNCH]).env("HOME", profile.path());
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let commands = process.stdin.take().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let (sender, answers) = mpsc::channel();
        std::thread::spawn(move || {
            for message in output.split(0).map_while(Result::ok) {
                sender.send(serde_json::from_slice(&message).unwrap_or_default()).ok();
            }
        });
        let mut browser = Self { process, commands, answers, last_id: 0, session: None, _profile: profile };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attached = browser.call("Target.attachToTarget", json!({ "targetId": tab["targetId"], "flatten": true }));
        browser.session = Some(attached["sessionId"].clone());
        for domain in ["Runtime", "Log", "Page"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.resize(1000, 700, false);
        Some(browser)
    }

    /// Fails as soon as the page throws, logs anything, breaks its policy or opens a dialog.
    pub(super) fn call(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let mut command = json!({ "id": self.last_id, "method": method, "params": params });
        if let Some(session) = &self.session {
            command["sessionId"] = session.clone();
        }
        self.commands.write_all(format!("{command}\0").as_bytes()).unwrap();
        loop {
            let answer = self.answers.recv_timeout(PATIENCE).unwrap_or_else(|error| panic!("{method}: {error}"));
            let is_complaint = match answer["method"].as_str().unwrap_or_default() {
                "Runtime.exceptionThrown" | "Runtime.consoleAPICalled" | "Page.javascriptDialogOpening" => true,
                // A busy machine makes the browser remark on slow frames.
                "Log.entryAdded" => answer["params"]["entry"]["level"] != "verbose",
                _ => false,
            };
            assert!(!is_complaint && answer["error"].is_null(), "{method}: {answer:#}");
            if answer["id"] == self.last_id {
                return answer["result"].clone();
            }
        }
    }

    pub(super) fn evaluate(&mut self, expression: &str) -> Value {
        let params = json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        let answer = self.call("Runtime.evaluate", params);
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer:#}");
        answer["result"]["value"].clone()
    }

    pub(super) fn await_true(&mut self, expression: &str) {
        wait_for(expression, || (self.evaluate(expression) == true).then_some(()));
    }

    /// Waits until the page has drawn what it was asked to.
    fn await_frame(&mut self) {
        self.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))");
    }

    /// Loads a page anew, and waits for its first frame.
    pub(super) fn open(&mut self, page: &Path, link: &str) {
        let query = format!("?{}", self.last_id);
        self.call("Page.navigate", json!({ "url": format!("file://{}{query}#{link}", page.display()) }));
        self.await_true(&format!("location.search == '{query}' && !!document.querySelector('#tick')?.textContent"));
    }

    /// Goes to another part of the page that is open.
    pub(super) fn follow(&mut self, link: &str) {
        let arrival = "addEventListener('hashchange', arrived, { once: true })";
        self.evaluate(&format!("new Promise((arrived) => {{ {arrival}; location.hash = {}; }})", json!(link)));
        self.await_frame();
    }

    pub(super) fn resize(&mut self, width: u32, height: u32, is_phone: bool) {
        let screen = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": is_phone });
        self.call("Emulation.setDeviceMetricsOverride", screen);
        self.call("Emulation.setTouchEmulationEnabled", json!({ "enabled": is_phone }));
    }

    /// The text of each element that matches.
    pub(super) fn texts(&mut self, selector: &str) -> Vec<String> {
        let texts = self.evaluate(&format!("[...document.querySelectorAll('{selector}')].map((e) => e.textContent)"));
        serde_json::from_value(texts).unwrap()
    }

    pub(super) fn text(&mut self, selector: &str) -> String {
        self.texts(selector).concat()
    }

    /// An element's left, top, width and height.
    pub(super) fn bounds(&mut self, selector: &str) -> [f64; 4] {
        let bounds = self.evaluate(&format!("document.querySelector('{selector}').getBoundingClientRect().toJSON()"));
        ["x", "y", "width", "height"].map(|key| bounds[key].as_f64().unwrap())
    }

    pub(super) fn middle(&mut self, selector: &str) -> [f64; 2] {
        let [left, top, width, height] = self.bounds(selector);
        [left + width / 2.0, top + height / 2.0]
    }

    pub(super) fn click(&mut self, [x, y]: [f64; 2]) {
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
        self.await_frame();
    }

    pub(super) fn click_on(&mut self, selector: &str) {
        let middle = self.middle(selector);
        self.click(middle);
    }

    /// Puts fingers down at the first places, moves them through the others, and lifts them.
    pub(super) fn touch(&mut self, steps: &[&[[f64; 2]]]) {
        for (step, fingers) in steps.iter().enumerate() {
            let points = fingers.iter().enumerate().map(|(id, [x, y])| json!({ "id": id, "x": x, "y": y }));
            let kind = if step == 0 { "touchStart" } else { "touchMove" };
            self.call("Input.dispatchTouchEvent", json!({ "type": kind, "touchPoints": Value::from_iter(points) }));
        }
        self.call("Input.dispatchTouchEvent", json!({ "type": "touchEnd", "touchPoints": [] }));
        self.await_frame();
    }

    pub(super) fn press(&mut self, key: &str) {
        for kind in ["keyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", json!({ "type": kind, "key": key }));
        }
        self.await_frame();
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Asked in this way, it ends its own processes before it ends itself.
        self.commands.write_all(b"{\"id\":0,\"method\":\"Browser.close\"}\0").ok();
        while self.answers.recv_timeout(PATIENCE).is_ok() {}
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
