//! Who takes part in a match.

use muss_files::printable;
use muss_protocol::{AgentId, Society, body::Locomotion};
use serde_json::{Value, json};

use crate::Recording;

pub(super) fn associations(society: &Society) -> Vec<Value> {
    let associations = society.associations().iter();
    associations.map(|each| json!({ "name": printable(&each.name), "isNeutral": each.neutral })).collect()
}

pub(super) fn agents(recording: &Recording) -> Vec<Value> {
    let society = &recording.setting().society;
    let agent = |id: AgentId| {
        let member = &society[id];
        let body = society.body(id);
        json!({
            "name": printable(&member.name),
            "association": member.association.0,
            "side": society.side(id).0,
            "role": printable(if member.role.is_empty() { &member.rank_name } else { &member.role }),
            "brain": printable(recording.brain_name(id)),
            "fullHealth": member.health,
            "radius": body.shape.radius,
            "hasTracks": body.locomotion == Locomotion::Tracks,
            "sightRange": member.sight_range,
            "fieldOfView": member.sight_fov,
        })
    };
    society.agent_ids().map(agent).collect()
}
