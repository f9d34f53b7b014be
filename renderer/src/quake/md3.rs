//! The MD3 model format, converted to metres with y up and the model facing +z.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec3};

use crate::art::{Mesh, Vertex, paint};

/// A Quake III player is 56 units tall, and a soldier 1.8 m.
pub(super) const METRES_A_UNIT: f32 = 1.8 / 56.0;

/// The limits of Quake III itself.
const MAX_FRAMES: usize = 1024;
const MAX_TAGS: usize = 16;
const MAX_SURFACES: usize = 32;
const MAX_VERTICES: usize = 4096;
const MAX_TRIANGLES: usize = 8192;
/// Over all frames and surfaces: 72 MB once unpacked, and ten times a usual model.
const MAX_VERTICES_IN_ALL: usize = 2_000_000;

const NAME_BYTES: usize = 64;
const TAG_BYTES: usize = NAME_BYTES + 12 * 4;

pub(super) struct Md3 {
    pub(super) frames: usize,
    /// Each tag's name, and its place in every frame.
    pub(super) tags: Vec<(String, Vec<Affine3A>)>,
    pub(super) surfaces: Vec<Surface>,
}

pub(super) struct Surface {
    pub(super) name: String,
    /// The shader to use if the skin names none.
    pub(super) shader: String,
    pub(super) mesh: Mesh,
}

/// Little-endian bytes, where reading past the end is an error.
#[derive(Clone, Copy)]
struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn from(self, offset: usize) -> Result<Self, String> {
        self.0.get(offset..).map(Self).ok_or("the file is cut short".into())
    }

    fn records<const SIZE: usize>(self, count: usize) -> Result<&'a [[u8; SIZE]], String> {
        self.0.as_chunks().0.get(..count).ok_or("the file is cut short".into())
    }

    fn number(self, offset: usize) -> Result<usize, String> {
        Ok(u32::from_le_bytes(self.from(offset)?.records(1)?[0]) as usize)
    }

    fn count(self, offset: usize, most: usize, what: &str) -> Result<usize, String> {
        let count = self.number(offset)?;
        if count > most { Err(format!("it has {count} {what}, and the limit is {most}")) } else { Ok(count) }
    }

    /// Follows the offset that is stored at `offset`.
    fn section(self, offset: usize) -> Result<Self, String> {
        self.from(self.number(offset)?)
    }

    fn name(self) -> Result<String, String> {
        let bytes = &self.records::<NAME_BYTES>(1)?[0];
        Ok(String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or(bytes)).to_lowercase())
    }
}

pub(super) fn parse(bytes: &[u8]) -> Result<Md3, String> {
    let file = Bytes(bytes);
    if !bytes.starts_with(b"IDP3") || file.number(4)? != 15 {
        return Err("this is not an MD3 model".into());
    }
    let frames = file.count(76, MAX_FRAMES, "frames")?;
    if frames == 0 {
        return Err("it has no frames".into());
    }
    let tag_count = file.count(80, MAX_TAGS, "tags")?;
    let records = file.section(96)?.records::<TAG_BYTES>(frames * tag_count)?;
    let tag = |index: usize| {
        Ok((Bytes(&records[index]).name()?, records[index..].iter().step_by(tag_count).map(tag).collect()))
    };
    let tags = (0..tag_count).map(tag).collect::<Result<_, String>>()?;

    let mut next = file.section(100)?;
    let mut surfaces = Vec::new();
    let mut allowance = MAX_VERTICES_IN_ALL;
    for _ in 0..file.count(84, MAX_SURFACES, "surfaces")? {
        let surface = surface(next, frames)?;
        allowance = (allowance.checked_sub(surface.mesh.vertices.len()))
            .ok_or(format!("its frames have more than {MAX_VERTICES_IN_ALL} vertices"))?;
        surfaces.push(surface);
        next = next.section(104)?;
    }
    surfaces.retain(|surface| !surface.mesh.indices.is_empty());
    Ok(Md3 { frames, tags, surfaces })
}

fn surface(bytes: Bytes, frames: usize) -> Result<Surface, String> {
    let name = bytes.from(4)?.name()?;
    let vertex_count = bytes.count(80, MAX_VERTICES, "vertices in a surface")?;
    let corners = bytes.section(88)?.records::<4>(bytes.count(84, MAX_TRIANGLES, "triangles in a surface")? * 3)?;
    // Reversing the list turns Quake's clockwise triangles round.
    let indices: Vec<_> = corners.iter().rev().map(|&corner| u32::from_le_bytes(corner)).collect();
    if indices.iter().any(|&index| index as usize >= vertex_count) {
        return Err(format!("a triangle of surface \"{name}\" uses a vertex that is not there"));
    }
    let uvs = bytes.section(96)?.records::<8>(vertex_count)?;
    let packed = bytes.section(100)?.records::<8>(vertex_count * frames)?;
    let vertices = packed.iter().zip(uvs.iter().cycle()).map(|(packed, uv)| vertex(packed, uv)).collect();
    let shader = if bytes.number(76)? > 0 { bytes.section(92)?.name()? } else { String::new() };
    Ok(Surface { name, shader, mesh: Mesh { vertices, indices } })
}

/// Converts from Quake's axes, which are forward, left and up.
fn upright([x, y, z]: [f32; 3]) -> Vec3 {
    Vec3::new(y, z, x)
}

fn floats<const COUNT: usize>(bytes: &[u8]) -> [f32; COUNT] {
    std::array::from_fn(|index| f32::from_le_bytes(bytes.as_chunks().0[index]))
}

fn tag(record: &[u8; TAG_BYTES]) -> Affine3A {
    let [origin, forward, left, up] = [0, 1, 2, 3].map(|row| upright(floats(&record[NAME_BYTES + row * 12..])));
    // Several real models have axes far from unit length, which Quake ignores.
    let [forward, left, up] = [forward, left, up].map(Vec3::normalize_or_zero);
    Affine3A::from_cols(left.into(), up.into(), forward.into(), (origin * METRES_A_UNIT).into())
}

fn vertex(packed: &[u8; 8], uv: &[u8; 8]) -> Vertex {
    let position = [0, 1, 2].map(|axis| f32::from(i16::from_le_bytes(packed.as_chunks().0[axis])) / 64.0);
    let [zenith, azimuth] = [packed[6], packed[7]].map(|angle| (f32::from(angle) * TAU / 256.0).sin_cos());
    Vertex {
        position: (upright(position) * METRES_A_UNIT).into(),
        normal: upright([azimuth.1 * zenith.0, azimuth.0 * zenith.0, zenith.1]).into(),
        uv: floats(uv),
        paint: paint(0xffffff),
    }
}
