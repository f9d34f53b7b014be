//! What a message does to its listener.

use muss_protocol::{
    AgentId, Vec2,
    geometry::{lift, right_of},
    kqml::{ALL, Element, Value},
};

use super::{
    Voice,
    news::{News, Report, inside_the_fence},
    parcel,
};
use crate::{
    knowledge::Knowledge,
    memory::{Contact, Engagement, Errand, HelpCall, KnownItem, Letter, Memorable, Order, Shelf},
};

/// What an agent has just seen is better than what it is told.
const OWN_EYES_SECONDS: f32 = 0.5;

pub(crate) fn listen(news: &News, knowledge: &mut Knowledge, voice: &mut Voice) {
    if !news.report.is_some_and(|(report, place)| learn(report, place, news, knowledge)) {
        attend_to(news, knowledge, voice);
    }
}

fn attend_to(&News { delivery, sender, .. }: &News, knowledge: &mut Knowledge, voice: &mut Voice) {
    let (message, content) = (delivery.datagram.message(), delivery.datagram.content());
    let mut reply = |performative, content: Element, knowledge: &Knowledge| {
        let mut reply =
            Voice::envelope(performative, message.sender().unwrap_or(ALL), delivery.association, &content, knowledge);
        if let Some(label) = message.get("reply-with") {
            reply = reply.with("in-reply-to", label.as_text().map_or_else(|| label.clone(), Value::name));
        }
        voice.send(&reply, delivery.association, knowledge);
    };
    let reason = |text: &str| Element { text: text.into(), ..Element::new("reason") };
    let is_understood = match (message.performative(), content) {
        ("tell", Some(content)) if content.name == "program" => {
            sender.and_then(|from| parcel::receive(content, from, knowledge)).is_some()
        }
        ("ask-one" | "ask-all", Some(content)) if content.name == "position" => {
            reply("tell", Element::new("position").at(knowledge.place()), knowledge);
            true
        }
        ("achieve", _) => match sender.filter(|&sender| knowledge.setting.society.is_superior(sender, knowledge.me)) {
            None => {
                reply("sorry", reason("you are not my superior"), knowledge);
                true
            }
            Some(from) => content.is_some_and(|content| {
                obey(content, from, knowledge).unwrap_or_else(|fault| {
                    reply("error", reason(fault), knowledge);
                    true
                })
            }),
        },
        _ => false,
    };
    if !is_understood {
        knowledge.memory.letters.note(Letter { datagram: delivery.datagram.clone() }, knowledge.now);
    }
}

/// Gives whether the report makes sense to this listener.
fn learn(news_of: Report, place: Vec2, news: &News, knowledge: &mut Knowledge) -> bool {
    let (memory, society, now) = (&mut knowledge.memory, &knowledge.setting.society, knowledge.now);
    match news_of {
        Report::Help => {
            let caller = news.delivery.datagram.sender().unwrap_or("nil").into();
            memory.help_calls.note(HelpCall { caller, place }, now);
        }
        Report::Position(friend) => report(&mut memory.friends, Some(friend), place, now),
        Report::Enemy(Some(friend)) if society.are_friends(friend, knowledge.me) => return false,
        Report::Enemy(enemy) => {
            report(&mut memory.enemies, enemy, place, now);
            if let Some((friend, enemy)) = news.sender.zip(enemy) {
                memory.engagements.note(Engagement { friend, enemy }, now);
            }
        }
        Report::Item(kind) => memory.items.note(KnownItem { kind, place, back_at: 0.0, seen: false }, now),
    }
    true
}

fn report(shelf: &mut Shelf<Contact>, agent: Option<AgentId>, place: Vec2, now: f32) {
    if !shelf.since(now - OWN_EYES_SECONDS).any(|known| known.value.seen && known.value.agent == agent) {
        shelf.note(
            Contact {
                agent,
                position: lift(place, 0.0),
                velocity: Vec2::ZERO,
                facing: 0.0,
                crouching: false,
                seen: false,
            },
            now,
        );
    }
}

/// Its own place in a line abreast of its leader. Neighbours on the roster go to alternate sides.
fn place_in_line(centre: Vec2, spacing: f32, leader: AgentId, knowledge: &Knowledge) -> Vec2 {
    const PLACES_EACH_SIDE: u32 = 4;
    let number = knowledge.me.0.abs_diff(leader.0) - 1;
    let steps = (number / 2 % PLACES_EACH_SIDE + 1) as f32 * if number.is_multiple_of(2) { 1.0 } else { -1.0 };
    let across = right_of((centre - knowledge.place()).normalize_or(Vec2::Y));
    let spacing = spacing.clamp(0.0, knowledge.setting.level.size.max_element() / 2.0);
    inside_the_fence(centre + across * steps * spacing, &knowledge.setting)
}

/// Whether the order is one of the vocabulary's, or what is wrong with it.
fn obey(content: &Element, from: AgentId, knowledge: &mut Knowledge) -> Result<bool, &'static str> {
    let society = &knowledge.setting.society;
    let errand = match content.name.as_str() {
        "go-to" => {
            let place =
                inside_the_fence(content.place().ok_or("go-to needs the numbers pos_x and pos_z")?, &knowledge.setting);
            Errand::GoTo(
                content.number("spacing").map_or(place, |spacing| place_in_line(place, spacing, from, knowledge)),
            )
        }
        "attack" => {
            let target = content.attribute("name").and_then(|name| society.agent_named(name));
            let enemy = target.filter(|&target| !society.are_friends(target, knowledge.me));
            Errand::Attack(enemy.ok_or("attack needs the name of an enemy")?)
        }
        "hold" => Errand::Hold,
        _ => return Ok(false),
    };
    let validity = content.number("seconds").unwrap_or(Order::VALIDITY);
    knowledge.memory.orders.note_for(Order { from, errand }, knowledge.now, validity);
    Ok(true)
}
