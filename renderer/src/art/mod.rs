//! Shapes and textures. Everything built in is made by code.

pub(crate) mod armour;
mod mesh;
mod noise;
pub(crate) mod poses;
pub(crate) mod props;
pub(crate) mod sky;
pub(crate) mod soldier;
pub(crate) mod surfaces;
pub(crate) mod texture;

use std::sync::Arc;

use image::RgbaImage;
pub(crate) use mesh::{Mesh, Paint, Vertex, paint, team_paint};

#[derive(Clone, Debug)]
pub(crate) enum Material {
    /// The colours of the vertices.
    Plain,
    /// Those, over a relief from [`surfaces`].
    Bumped(Arc<RgbaImage>),
    /// Those, times a picture whose transparent parts are cut out. It has two sides.
    Textured(Arc<RgbaImage>),
    /// Unlit and translucent.
    Glow,
}

impl Material {
    pub(crate) fn texture(&self) -> Option<&Arc<RgbaImage>> {
        match self {
            Self::Bumped(texture) | Self::Textured(texture) => Some(texture),
            Self::Plain | Self::Glow => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Model {
    pub(crate) mesh: Arc<Mesh>,
    pub(crate) material: Material,
}

impl Model {
    pub(crate) fn new(mesh: Mesh, material: Material) -> Self {
        Self { mesh: Arc::new(mesh), material }
    }

    pub(crate) fn plain(mesh: Mesh) -> Self {
        Self::new(mesh, Material::Plain)
    }
}
