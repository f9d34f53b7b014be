//! Brains in AgentSpeak. A test's brain reports with a `report` message.

mod acting;
mod commands;
mod talking;

use muss_protocol::kqml::{Element, Message, Term};

use crate::{Play, Scene};

const REPORT: &str = "\n+!report(Term) <- .send(all, report, Term).";

impl Scene {
    fn speaking(self, name: &str, x: f32, source: &str) -> Self {
        let file = format!("{name}.asl");
        self.file(&file, &format!("{source}{REPORT}")).blue(name, [x, 0.0], &format!("brain = '{file}'"))
    }
}

fn ada(source: &str) -> Scene {
    Scene::default().speaking("ada", 0.0, source)
}

impl Play {
    /// What an agent has reported, joined by `|`.
    fn reported(&self, name: &str) -> String {
        assert_eq!(self.summary(name).fault, None);
        let term = |text: &String| {
            let element = Element::parse(Message::parse(text).unwrap().text("content").unwrap()).unwrap();
            Term::from_element(&element).unwrap().to_string()
        };
        self.messages_with(&format!("(report :sender {name} ")).into_iter().map(term).collect::<Vec<_>>().join("|")
    }
}
