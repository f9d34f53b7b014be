//! Each team, and how its members fare. A click selects one.

use egui::{Align2, Context, FontId, Rect, Sense, pos2, vec2};
use muss_protocol::AgentId;

use super::{
    PanelData, game, minimap,
    theme::{self, DIM, GAP, TEXT},
};
use crate::{input::Action, stage::Team};

const ROW_HEIGHT: f32 = 15.0;
/// A larger society is shown by its teams alone.
const MAX_MEMBERS_LISTED: usize = 200;

enum Row<'a> {
    Team(&'a Team),
    Member(AgentId),
}

pub(super) fn show(context: &Context, shown: &PanelData, actions: &mut Vec<Action>) {
    let listed = if shown.stage.setting.society.members().len() > MAX_MEMBERS_LISTED { 0 } else { usize::MAX };
    let rows_of =
        |team| [Row::Team(team)].into_iter().chain(team.members.iter().take(listed).map(|&agent| Row::Member(agent)));
    let rows: Vec<_> = shown.stage.teams.all.iter().flat_map(rows_of).collect();
    let room = (context.content_rect().height() - shown.top() - minimap::SIDE - GAP * 4.0).max(ROW_HEIGHT);
    theme::card(context, "scoreboard", (Align2::LEFT_TOP, vec2(GAP, shown.top())), minimap::SIDE, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        let scroll = egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room);
        scroll.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, visible| {
            for row in rows.iter().take(visible.end).skip(visible.start) {
                let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
                match *row {
                    Row::Team(team) => team_row(ui.painter(), rect, shown, team),
                    Row::Member(agent) => {
                        if response.hovered() || shown.view.selected == Some(agent) {
                            ui.painter().rect_filled(rect, 3, egui::Color32::from_white_alpha(36));
                        }
                        member_row(ui.painter(), rect, shown, agent);
                        if response.clicked() {
                            actions.push(Action::Select(agent));
                        }
                    }
                }
            }
        });
    });
}

fn team_row(painter: &egui::Painter, rect: Rect, shown: &PanelData, team: &Team) {
    let stage = shown.stage;
    let colour = theme::text_colour(team);
    let standing =
        team.members.iter().filter(|&&agent| stage.actor(agent).is_some_and(|actor| actor.is_alive())).count();
    theme::badge(painter, rect.left_center() + vec2(6.0, 0.0), 5.0, team);
    let tally = format!("{standing} / {}", team.members.len());
    let tally = painter.text(rect.right_center(), Align2::RIGHT_CENTER, tally, FontId::proportional(13.0), colour);
    let society = &stage.setting.society;
    let neutral = if society[society.root(team.association)].neutral { " (neutral)" } else { "" };
    let name = society[team.association].name.to_uppercase() + neutral;
    let name = theme::fitted(painter, &name, 13.0, colour, tally.left() - rect.left() - 22.0);
    painter.galley(rect.left_top() + vec2(17.0, 0.0), name, colour);
}

fn member_row(painter: &egui::Painter, rect: Rect, shown: &PanelData, agent: AgentId) {
    let member = &shown.stage.setting.society[agent];
    let actor = shown.stage.actor(agent);
    let living = actor.filter(|actor| actor.is_alive());
    let colour = if living.is_some() { TEXT } else { DIM.gamma_multiply(0.7) };
    let name = theme::fitted(painter, &shown.stage.name_and_role(agent), 12.5, colour, 90.0);
    painter.galley(rect.left_top() + vec2(17.0, 0.0), name, colour);
    if let Some(object) = shown.stage.game.carried_by(agent).filter(|_| shown.view.may_track(shown.stage, agent)) {
        game::icon(painter, rect.left_center() + vec2(7.0, 0.0), 5.0, object);
    }
    let bar = Rect::from_center_size(pos2(rect.right() - 39.0, rect.center().y), vec2(40.0, 5.0));
    let small = FontId::proportional(11.5);
    match living {
        Some(actor) => theme::health_bar(painter, bar, actor.health / member.health),
        None => {
            let status = if actor.is_some() { "dead" } else { "later" };
            painter.text(bar.center(), Align2::CENTER_CENTER, status, small.clone(), colour);
        }
    }
    if let Some(actor) = actor.filter(|actor| actor.kills > 0) {
        painter.text(rect.right_center() - vec2(2.0, 0.0), Align2::RIGHT_CENTER, actor.kills, small, theme::ACCENT);
    }
}
