//! Applies the updates that come from the source.

use std::sync::Arc;

use muss_files::suggest;
use muss_protocol::Setting;

use super::Viewer;
use crate::{CameraMode, Error, Update, stage::Stage};

impl Viewer {
    /// Applies one update from the source, and returns whether there was one.
    pub(crate) fn read_update(&mut self) -> Result<bool, Error> {
        let Some(update) = self.source.next() else { return Ok(false) };
        match (update, &self.setting, &mut self.stage) {
            (Update::Welcome(welcome), ..) => {
                if !welcome.agents.is_empty() && self.options.camera.is_none() {
                    self.camera.switch(CameraMode::Eyes);
                }
                self.welcome = welcome;
            }
            (Update::Setting(setting), ..) => self.begin_match(setting)?,
            (Update::Chart(chart), Some(setting), _) => self.scene.set_chart(Some(&chart), &setting.level),
            (Update::Game(game), ..) => self.next_game = Some(game),
            (Update::Snapshot(snapshot), _, Some(stage)) => stage.add(snapshot, self.next_game.take()),
            (Update::Jump(snapshot), Some(setting), Some(stage)) => {
                *stage = Stage::new(setting.clone(), snapshot, self.next_game.take())
            }
            (Update::Snapshot(snapshot) | Update::Jump(snapshot), Some(setting), None) => {
                self.scene.set_match(self.stage.insert(Stage::new(setting.clone(), snapshot, self.next_game.take())));
            }
            (Update::Ended(end), _, stage) => {
                self.finished = end.last;
                if let Some(stage) = stage {
                    stage.end = Some(end);
                }
            }
            (Update::Said(said), ..) if !said.refusal.is_empty() => self.show_notice(&said.refusal),
            (Update::Lost(error), ..) if !self.finished => self.lost = Some(error),
            _ => {}
        }
        Ok(true)
    }

    fn begin_match(&mut self, setting: Arc<Setting>) -> Result<(), Error> {
        let society = &setting.society;
        if let Some(name) = self.options.select.take() {
            let Some(agent) = society.agent_named(&name) else {
                let advice = suggest(&name, society.members().iter().map(|member| member.name.as_str()));
                return Err(Error::NoSuchAgent { name, advice });
            };
            self.selected = Some(agent);
        }
        self.selected = self.selected.filter(|agent| society.agent(agent.0).is_ok());
        self.scene.set_chart(None, &setting.level);
        self.setting = Some(setting);
        self.stage = None;
        self.next_game = None;
        self.player = None;
        self.chosen_action = 0;
        self.watched.clear();
        self.watch();
        Ok(())
    }
}
