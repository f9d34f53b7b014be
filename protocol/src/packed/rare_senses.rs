//! Scents and instruments, which few percepts have.

use glam::Vec2;

use super::{FIELD, Reader, put};
use crate::{
    Invalid, Scent,
    instruments::{Echo, EchoKind, Instruments, Probe, Target},
    require,
};

pub(super) fn pack_scents(scents: &[Scent], out: &mut Vec<u8>) {
    put(out, [scents.len() as u32], []);
    for &Scent { friendly, place, age } in scents {
        put(out, [friendly.into()], [place.x, place.y, age]);
    }
}

pub(super) fn pack_instruments(Instruments { turret, spin, target, echoes }: &Instruments, out: &mut Vec<u8>) {
    put(out, [target.is_some().into(), echoes.len() as u32], [*turret, *spin]);
    if let Some(Target { agent, place, velocity }) = target {
        put(out, [agent.0], [place.x, place.y, velocity.x, velocity.y]);
    }
    for &Echo { probe, kind, distance, place, normal, velocity } in echoes {
        put(out, [probe as u32, kind as u32], [distance, place.x, place.y, normal.x, normal.y, velocity.x, velocity.y]);
    }
}

impl Reader<'_> {
    pub(super) fn scents(&mut self) -> Result<Vec<Scent>, Invalid> {
        let ([count], []) = self.take()?;
        self.list(count, |reader| {
            let ([friendly], [x, z, age]) = reader.take()?;
            Ok(Scent { friendly: friendly != 0, place: Vec2::new(x, z), age })
        })
    }

    pub(super) fn instruments(&mut self) -> Result<Instruments, Invalid> {
        let ([has_target, echoes], [turret, spin]) = self.take_finite()?;
        let target = if has_target == 0 { None } else { Some(self.target()?) };
        Ok(Instruments { turret, spin, target, echoes: self.list(echoes, Self::echo)? })
    }

    fn target(&mut self) -> Result<Target, Invalid> {
        let ([agent], [x, z, velocity_x, velocity_z]) = self.take_finite()?;
        let velocity = Vec2::new(velocity_x, velocity_z);
        Ok(Target { agent: self.society.agent(agent)?, place: Vec2::new(x, z), velocity })
    }

    fn echo(&mut self) -> Result<Echo, Invalid> {
        let ([probe, kind], [distance, x, z, normal_x, normal_z, velocity_x, velocity_z]) = self.take_finite()?;
        Ok(Echo {
            probe: Probe::try_from(probe as i32).map_err(|_| Invalid(FIELD))?,
            kind: EchoKind::try_from(kind as i32).map_err(|_| Invalid(FIELD))?,
            distance,
            place: Vec2::new(x, z),
            normal: Vec2::new(normal_x, normal_z),
            velocity: Vec2::new(velocity_x, velocity_z),
        })
    }

    fn take_finite<const WHOLE: usize, const REAL: usize>(&mut self) -> Result<([u32; WHOLE], [f32; REAL]), Invalid> {
        let (whole, real) = self.take()?;
        require(real.iter().all(|number| number.is_finite()), "instruments")?;
        Ok((whole, real))
    }
}
