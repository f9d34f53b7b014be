//! The level, built once, in chunks that are culled whole.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Affine3A, Quat, Vec2, Vec3};
use muss_protocol::{
    Level, Solid, SolidKind,
    geometry::{flat, lift},
    wire,
};

use super::frame::{Frame, Role, ShadowArea};
use crate::{
    art::{Material, Mesh, Model, Paint, Vertex, paint, poses, soldier, surfaces, texture},
    camera::Lens,
};

/// In metres.
const MIN_CHUNK_SIDE: f32 = 40.0;
const MAX_CHUNKS_ACROSS: f32 = 16.0;
/// Further statues are bare plinths, since each has hundreds of triangles.
const MAX_SCULPTED_STATUES: usize = 512;
/// A level within this radius has one shadow map. A larger one has shadows round the camera's focus.
const SHADOW_RADIUS: f32 = 80.0;
const COUNTRY_WIDTH: f32 = 4000.0;
const FENCE_HEIGHT: f32 = 1.5;
const FENCE_THICKNESS: f32 = 0.8;

const PAVING: Paint = paint(0xb0a793);
const MEADOW: Paint = paint(0x7f9a58);
const MASONRY: Paint = paint(0xb9bcc0);
const COPING: Paint = paint(0x7e8692);
const MARBLE: Paint = paint(0xe4e0d6);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Finish {
    Blocks,
    Marble,
    Planks,
}

struct Chunk {
    model: Model,
    centre: Vec3,
    radius: f32,
}

impl Chunk {
    fn new(model: Model) -> Self {
        let (low, high) = model.mesh.bounds();
        Self { model, centre: low.midpoint(high), radius: low.distance(high) / 2.0 }
    }
}

pub(super) struct Scenery {
    number: u32,
    radius: f32,
    chunks: Vec<Chunk>,
    ground: [Model; 2],
}

impl Scenery {
    /// `number` differs from the last level's.
    pub(super) fn new(level: &Level, number: u32) -> Self {
        let bumped = |relief| Material::Bumped(Arc::new(relief));
        let finishes = [surfaces::blocks(), surfaces::marble(), surfaces::planks()].map(bumped);
        let built = build_solids(level)
            .into_iter()
            .map(|((_, finish), mesh)| Model::new(mesh, finishes[finish as usize].clone()));
        let half = level.size / 2.0;
        let (mut floor, mut country) = (Mesh::default(), Mesh::default());
        let is_wooded = level.solids.iter().any(|solid| solid.kind == SolidKind::Tree);
        if is_wooded {
            pave(&mut country, -half, half, MEADOW)
        } else {
            pave(&mut floor, -half, half, PAVING)
        }
        for (low, high) in surround(half, COUNTRY_WIDTH) {
            pave(&mut country, low, high, MEADOW);
        }
        Self {
            number,
            radius: half.length() + 4.0,
            chunks: built.chain(level.meshes.iter().map(imported)).map(Chunk::new).collect(),
            ground: [Model::new(floor, bumped(surfaces::flagstones())), Model::new(country, bumped(surfaces::grass()))],
        }
    }

    pub(super) fn shadow_area(&self, lens: &Lens) -> ShadowArea {
        // Whole steps keep the area still, and so the shadow map unchanged, for most frames.
        let radius = SHADOW_RADIUS * (lens.eye.distance(lens.focus) / SHADOW_RADIUS).log2().ceil().max(0.0).exp2();
        let step = radius / 4.0;
        let (centre, radius) = if self.radius <= radius {
            (Vec2::ZERO, self.radius)
        } else {
            ((flat(lens.focus) / step).round() * step, radius)
        };
        ShadowArea { level: self.number, centre: lift(centre, 0.0), radius }
    }

    pub(super) fn draw(&self, frame: &mut Frame) {
        let mut chunks: Vec<_> =
            self.chunks.iter().map(|chunk| (chunk.centre.distance(frame.lens.eye), chunk)).collect();
        chunks.sort_by(|one, other| one.0.total_cmp(&other.0));
        for (_, chunk) in chunks {
            if frame.lens.sees(chunk.centre, chunk.radius) {
                frame.add_placed(&chunk.model, Role::Scenery);
            } else if chunk.centre.distance(frame.shadows.centre) < frame.shadows.radius * 2.0 + chunk.radius {
                frame.add_placed(&chunk.model, Role::Unseen);
            }
        }
        self.ground.iter().for_each(|model| frame.add_placed(model, Role::Ground));
    }
}

/// Four rectangles, as their lowest and highest corners, that frame the level.
fn surround(half: Vec2, width: f32) -> [(Vec2, Vec2); 4] {
    let outer = half + width;
    [
        (-outer, Vec2::new(outer.x, -half.y)),
        (Vec2::new(-outer.x, half.y), outer),
        (Vec2::new(-outer.x, -half.y), Vec2::new(-half.x, half.y)),
        (Vec2::new(half.x, -half.y), Vec2::new(outer.x, half.y)),
    ]
}

fn pave(mesh: &mut Mesh, low: Vec2, high: Vec2, paint: Paint) {
    mesh.face(&[low, Vec2::new(low.x, high.y), high, Vec2::new(high.x, low.y)].map(|place| lift(place, 0.0)), paint);
}

fn build_solids(level: &Level) -> BTreeMap<([i32; 2], Finish), Mesh> {
    let fence = surround(level.size / 2.0, FENCE_THICKNESS).map(|(low, high)| {
        Solid::new(SolidKind::Wall, lift(low.midpoint(high), 0.0), lift(high - low, FENCE_HEIGHT), 0.0)
    });
    let side = (level.size.max_element() / MAX_CHUNKS_ACROSS).max(MIN_CHUNK_SIDE);
    let mut chunks = BTreeMap::<_, Mesh>::new();
    let mut statues = 0;
    for (index, solid) in level.solids.iter().chain(&fence).enumerate().filter(|(_, solid)| !solid.can_fall()) {
        statues += usize::from(solid.kind == SolidKind::Statue);
        // Solids that overlap would flicker where their tops are level.
        let size = solid.size + (index % 8) as f32 * 0.001;
        let (finish, shape) = match solid.kind {
            SolidKind::Wall => (Finish::Blocks, wall(size)),
            SolidKind::Crate => (Finish::Planks, wooden_crate(size)),
            SolidKind::Pillar => (Finish::Marble, pillar(size)),
            SolidKind::Statue => (Finish::Marble, statue(size, statues <= MAX_SCULPTED_STATUES)),
            SolidKind::Tree => continue,
            SolidKind::Ramp => (Finish::Blocks, ramp(size)),
        };
        let placement =
            Affine3A::from_rotation_translation(Quat::from_rotation_y(solid.facing().to_radians()), solid.base);
        chunks
            .entry(((flat(solid.base) / side).floor().as_ivec2().into(), finish))
            .or_default()
            .append(&shape, placement);
    }
    for solid in &level.ladders {
        let chunk = chunks.entry(((flat(solid.base) / side).floor().as_ivec2().into(), Finish::Planks)).or_default();
        let turn = Quat::from_rotation_y(solid.facing().to_radians());
        chunk.append(&ladder(solid.size), Affine3A::from_rotation_translation(turn, solid.base));
    }
    chunks
}

/// It stands a little out from its wall.
fn ladder(size: Vec3) -> Mesh {
    const WOOD: Paint = paint(0x8a5a2b);
    const MAX_RUNGS: f32 = 300.0;
    let (mut mesh, rungs) = (Mesh::default(), (size.y / 0.35).ceil().min(MAX_RUNGS));
    for x in [-size.x / 2.0, size.x / 2.0] {
        mesh.block([x, size.y / 2.0 + 0.2, -0.1], [0.08, size.y + 0.4, 0.08], WOOD);
    }
    (1..=rungs as u32)
        .for_each(|rung| mesh.block([0.0, size.y * rung as f32 / rungs, -0.1], [size.x, 0.06, 0.06], WOOD));
    mesh
}

/// A block and a tower that are a metre in every direction, to be scaled. Brick marks them as breakable.
pub(super) fn masonry() -> [Model; 2] {
    const BRICK: Paint = paint(0xc48a68);
    let (mut block, mut tower) = (Mesh::default(), Mesh::default());
    block.block([0.0, 0.47, 0.0], [1.0, 0.94, 1.0], BRICK);
    block.block([0.0, 0.97, 0.0], [1.01, 0.06, 1.01], COPING);
    tower.lathe([0.0; 3], &[[0.5, 0.0], [0.5, 0.94]], 24, BRICK);
    tower.lathe([0.0; 3], &[[0.505, 0.94], [0.505, 1.0], [0.0, 1.0]], 24, COPING);
    [block, tower].map(Model::plain)
}

fn wall(size: Vec3) -> Mesh {
    let mut mesh = Mesh::default();
    let coping = (size.y * 0.2).min(0.18);
    mesh.block([0.0, (size.y - coping) / 2.0, 0.0], [size.x, size.y - coping, size.z], MASONRY);
    // Less light reaches the foot of a wall.
    for vertex in mesh.vertices.iter_mut().filter(|vertex| vertex.position[1] < 0.001) {
        vertex.paint = vertex.paint.map(|channel| channel / 5 * 4);
    }
    mesh.block([0.0, size.y - coping / 2.0, 0.0], [size.x + 0.1, coping, size.z + 0.1], COPING);
    mesh
}

fn wooden_crate(size: Vec3) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.block([0.0, size.y / 2.0, 0.0], size.into(), paint(0xc8924e));
    let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    mesh.vertices.iter_mut().zip(corners.into_iter().cycle()).for_each(|(vertex, uv)| vertex.uv = uv);
    mesh
}

fn pillar(size: Vec3) -> Mesh {
    let (radius, rim) = (size.x / 2.0, (size.y * 0.1).min(0.3));
    let (shaft, top) = (radius * 0.88, size.y);
    let profile = [
        [radius, 0.0],
        [radius, rim],
        [shaft, rim * 1.4],
        [shaft, top - rim * 1.4],
        [radius, top - rim],
        [radius, top],
        [0.0, top],
    ];
    let mut mesh = Mesh::default();
    mesh.lathe([0.0; 3], &profile, 12, MARBLE);
    mesh
}

/// The plinth is above a soldier's eyes where there is room, because the whole box blocks sight.
fn statue(size: Vec3, sculpted: bool) -> Mesh {
    let plinth = if sculpted { size.y * 0.5 } else { size.y };
    let mut mesh = Mesh::default();
    mesh.block([0.0, plinth * 0.1, 0.0], [size.x, plinth * 0.2, size.z], COPING);
    mesh.block([0.0, plinth * 0.55, 0.0], [size.x * 0.92, plinth * 0.7, size.z * 0.92], MARBLE);
    mesh.block([0.0, plinth * 0.95, 0.0], [size.x, plinth * 0.1, size.z], MARBLE);
    if sculpted {
        let mut figure = soldier::assembled(poses::triumph());
        figure.vertices.iter_mut().for_each(|vertex| vertex.paint = paint(0x7fa89a));
        let scale = Vec3::splat((plinth / 1.8).min(flat(size).min_element() * 1.2));
        mesh.append(&figure, Affine3A::from_scale_rotation_translation(scale, Quat::IDENTITY, Vec3::Y * plinth));
    }
    mesh
}

fn ramp(size: Vec3) -> Mesh {
    let mut mesh = Mesh::default();
    Solid::new(SolidKind::Ramp, Vec3::ZERO, size, 0.0).wedge().iter().for_each(|face| mesh.face(face, MASONRY));
    mesh
}

/// A mesh of one of the level's models. One that has no normals gets flat faces.
fn imported(source: &wire::Mesh) -> Model {
    let colour = |channel: usize| (source.colour.get(channel).unwrap_or(&0.7).powf(1.0 / 2.2) * 255.0) as u8;
    let vector = |numbers: &[f32], index: u32| numbers.as_chunks::<3>().0.get(index as usize).copied().map(Vec3::from);
    let mut mesh = Mesh::default();
    for corners in source.indices.as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|index| vector(&source.positions, index).unwrap_or_default());
        let facing = (b - a).cross(c - a).normalize_or(Vec3::Y);
        mesh.fan(corners.iter().zip([a, b, c]).map(|(&index, position)| Vertex {
            position: position.into(),
            normal: vector(&source.normals, index).unwrap_or_default().normalize_or(facing).into(),
            uv: source.uvs.as_chunks().0.get(index as usize).copied().unwrap_or_default(),
            paint: [colour(0), colour(1), colour(2), 0],
        }));
    }
    let warn = |reason: &String| tracing::warn!("a model of the level is drawn without its texture: {reason}");
    let picture = (!source.texture.is_empty()).then(|| texture::decode(&source.texture).inspect_err(warn).ok());
    Model::new(mesh, Material::Textured(Arc::new(picture.flatten().unwrap_or_else(texture::white))))
}
