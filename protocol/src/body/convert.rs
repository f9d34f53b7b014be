//! A body to and from its wire message.

use super::{BodySpec, Gun, Locomotion, Posture, Senses, Shape, Weapons};
use crate::{Invalid, require, wire::body_spec as parts};

impl From<&BodySpec> for crate::wire::BodySpec {
    fn from(body: &BodySpec) -> Self {
        let BodySpec { model, locomotion, speed, shape, weapons, senses, own_rules } = body;
        let posture = |Posture { height, eye, chest }| Some(parts::Posture { height, eye, chest });
        let gun =
            |Gun { damage, speed, range, interval, spread }| parts::Gun { damage, speed, range, interval, spread };
        Self {
            model: model.clone(),
            locomotion: (*locomotion).into(),
            speed: *speed,
            radius: shape.radius,
            standing: posture(shape.standing),
            crouching: posture(shape.crouching),
            gun: weapons.gun.map(gun),
            breaks_solids: weapons.breaks_solids,
            strikes: weapons.strikes,
            senses: senses.names(),
            rules: *own_rules,
        }
    }
}

impl TryFrom<crate::wire::BodySpec> for BodySpec {
    type Error = Invalid;

    fn try_from(body: crate::wire::BodySpec) -> Result<Self, Invalid> {
        let locomotion = Locomotion::try_from(body.locomotion).map_err(|_| Invalid("locomotion"))?;
        require(body.model.len() <= Self::MAX_MODEL_BYTES && body.senses.len() <= Senses::MAX, "body")?;
        require(Self::SPEEDS.contains(&body.speed) && locomotion.radii().contains(&body.radius), "body")?;
        let posture = |posture: Option<parts::Posture>| {
            let parts::Posture { height, eye, chest } = posture.ok_or(Invalid("posture"))?;
            require(locomotion.heights(body.radius).contains(&height), "posture")?;
            require([eye, chest].iter().all(|level| (0.0..=height).contains(level)), "posture")?;
            Ok(Posture { height, eye, chest })
        };
        require(body.rules.is_none_or(|rules| rules.are_in_range()), "rule")?;
        let gun = body.gun.map(read_gun).transpose()?;
        Ok(Self {
            shape: Shape {
                radius: body.radius,
                standing: posture(body.standing)?,
                crouching: posture(body.crouching)?,
            },
            model: body.model,
            locomotion,
            speed: body.speed,
            weapons: Weapons { gun, breaks_solids: body.breaks_solids, strikes: body.strikes },
            senses: Senses::from_names(body.senses),
            own_rules: body.rules,
        })
    }
}

fn read_gun(gun: parts::Gun) -> Result<Gun, Invalid> {
    let parts::Gun { damage, speed, range, interval, spread } = gun;
    let is_in_range = Gun::DAMAGES.contains(&damage)
        && Gun::SPEEDS.contains(&speed)
        && Gun::RANGES.contains(&range)
        && Gun::INTERVALS.contains(&interval)
        && Gun::SPREADS.contains(&spread);
    require(is_in_range, "gun")?;
    Ok(Gun { damage, speed, range, interval, spread })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BodyKind, Random, wire};

    #[test]
    fn a_body_of_any_allowed_size_comes_back_whole() {
        let mut random = Random::new(1);
        for kind in [BodyKind::Soldier, BodyKind::LongGun].repeat(500) {
            let mut body = kind.spec();
            let radii = body.locomotion.radii();
            let radius = random.between(*radii.start(), *radii.end());
            let heights = body.locomotion.heights(radius);
            body.shape = body.shape.resized(radius, random.between(*heights.start(), *heights.end()));
            body.senses = Senses::from_names(["smell", "compass"].map(String::from));
            assert_eq!(BodySpec::try_from(wire::BodySpec::from(&body)).unwrap(), body);
        }
    }

    #[test]
    fn a_body_that_the_physics_cannot_play_is_refused() {
        let damages: [fn(&mut wire::BodySpec); 5] = [
            |body| body.radius = f32::NAN,
            |body| body.speed = 1e9,
            |body| body.locomotion = 7,
            |body| body.standing = None,
            |body| body.gun = Some(parts::Gun::default()),
        ];
        for damage in damages {
            let mut body = wire::BodySpec::from(&BodyKind::Cannon.spec());
            damage(&mut body);
            assert!(BodySpec::try_from(body).is_err());
        }
    }
}
