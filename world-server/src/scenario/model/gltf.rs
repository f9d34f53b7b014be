//! glTF 2, as JSON or as GLB.

use std::path::Path;

use base64::{Engine, prelude::BASE64_STANDARD};
use gltf::json::{
    self, Index,
    accessor::ComponentType,
    mesh::{Mode, Semantic},
    validation::Checked::Valid,
};
use muss_files::decode;
use muss_protocol::Vec3;
use rapier3d::glamx::{Affine3A, Mat4, Quat};

use super::{MAX_BYTES, Model, Part, read_beside, read_picture};

/// Nodes and their primitives, counted each time that they are used. This also ends a cycle of nodes.
const MAX_PARTS: usize = 100_000;

pub(super) fn read(bytes: &[u8], placement: Affine3A, model: &mut Model) -> Result<(), String> {
    let file = Gltf::parse(bytes, model.path)?;
    let scene = file.get(file.root.scene.unwrap_or(Index::new(0)))?;
    let mut waiting: Vec<_> = scene.nodes.iter().map(|&node| (node, placement)).collect();
    let mut parts = 0;
    while let Some((node, parent)) = waiting.pop() {
        let node = file.get(node)?;
        let placement = parent * local_placement(node);
        let primitives = node.mesh.map(|mesh| file.get(mesh)).transpose()?.map_or(&[][..], |mesh| &mesh.primitives);
        let children = node.children.as_deref().unwrap_or_default();
        parts += primitives.len() + children.len();
        if parts > MAX_PARTS {
            return Err(format!("it has more than {MAX_PARTS} parts, or a node that holds itself"));
        }
        for primitive in primitives {
            if let Some(part) = file.part(primitive)? {
                model.add(&part, placement)?;
            }
        }
        waiting.extend(children.iter().map(|&child| (child, placement)));
    }
    model.paint(|index| {
        let surface = &file.root.materials.get(index)?.pbr_metallic_roughness;
        let [red, green, blue, _] = surface.base_color_factor.0;
        Some(([red, green, blue], surface.base_color_texture.as_ref().map(|texture| file.texture(texture.index))))
    })
}

fn local_placement(node: &json::Node) -> Affine3A {
    match node.matrix {
        Some(matrix) => Affine3A::from_mat4(Mat4::from_cols_array(&matrix)),
        None => Affine3A::from_scale_rotation_translation(
            node.scale.map_or(Vec3::ONE, Vec3::from),
            Quat::from_array(node.rotation.unwrap_or_default().0),
            node.translation.map_or(Vec3::ZERO, Vec3::from),
        ),
    }
}

type ReadNumber = fn(&[u8]) -> f32;

/// A glTF document. It is read through its JSON, because the `gltf` crate's own readers panic on damaged files.
struct Gltf<'a> {
    path: &'a Path,
    root: json::Root,
    buffers: Vec<Vec<u8>>,
}

impl<'a> Gltf<'a> {
    fn parse(bytes: &[u8], path: &'a Path) -> Result<Self, String> {
        let text = (!bytes.starts_with(b"glTF")).then(|| decode(bytes));
        let bytes = text.as_ref().map_or(bytes, String::as_bytes);
        let gltf::Gltf { document, mut blob } = gltf::Gltf::from_slice_without_validation(bytes)
            .map_err(|error| format!("this is not a whole glTF 2 model: {error}"))?;
        let root = document.into_json();
        let changes_geometry = |name: &&String| !name.contains("material") && !name.contains("texture");
        if let Some(extension) = root.extensions_required.iter().find(changes_geometry) {
            return Err(format!("it needs the extension {extension}: export it again without compression"));
        }
        let mut buffers = Vec::new();
        let mut bytes = 0;
        for buffer in &root.buffers {
            let embedded = blob.take().ok_or("a buffer has no data".into());
            let data = buffer.uri.as_ref().map_or(embedded, |uri| fetch(uri, |name| read_beside(path, name)))?;
            bytes += data.len();
            if bytes > MAX_BYTES {
                return Err(format!("its buffers take more than {} MiB", MAX_BYTES >> 20));
            }
            buffers.push(data);
        }
        Ok(Self { path, root, buffers })
    }

    fn get<T>(&self, index: Index<T>) -> Result<&T, String>
    where
        json::Root: json::root::Get<T>,
    {
        let kind = std::any::type_name::<T>().rsplit(':').next().unwrap_or_default().to_lowercase();
        self.root.get(index).ok_or_else(|| format!("it has no {kind} {index}"))
    }

    fn view(&self, view: &json::buffer::View) -> Result<&[u8], String> {
        let start = view.byte_offset.unwrap_or_default().0 as usize;
        let buffer = self.buffers.get(view.buffer.value()).and_then(|buffer| buffer.get(start..));
        buffer.and_then(|rest| rest.get(..view.byte_length.0 as usize)).ok_or("a buffer is cut short".into())
    }

    /// An accessor's elements of `width` numbers each, one after another.
    fn numbers(&self, index: Index<json::Accessor>, width: usize) -> Result<Vec<f32>, String> {
        let accessor = self.get(index)?;
        let (size, unit, read): (usize, f32, ReadNumber) = match accessor.component_type {
            Valid(kind) if accessor.sparse.is_none() => match kind.0 {
                ComponentType::U8 => (1, 255.0, |bytes| bytes[0].into()),
                ComponentType::U16 => (2, 65535.0, |bytes| u16::from_le_bytes(bytes.as_chunks().0[0]).into()),
                // An `f32` holds every index up to the limit on vertices exactly.
                ComponentType::U32 => (4, 1.0, |bytes| u32::from_le_bytes(bytes.as_chunks().0[0]) as f32),
                ComponentType::F32 => (4, 1.0, |bytes| f32::from_le_bytes(bytes.as_chunks().0[0])),
                ComponentType::I8 | ComponentType::I16 => return Err(format!("accessor {index} is quantised")),
            },
            _ => return Err(format!("accessor {index} is sparse or of no known type")),
        };
        let view = self.get(accessor.buffer_view.ok_or(format!("accessor {index} has no data"))?)?;
        let stride = view.byte_stride.map_or(0, |stride| stride.0).max(size * width);
        let bytes = self.view(view)?.get(accessor.byte_offset.unwrap_or_default().0 as usize..).unwrap_or_default();
        let elements =
            bytes.chunks(stride).map_while(|element| element.get(..size * width)).take(accessor.count.0 as usize);
        let unit = if accessor.normalized { unit } else { 1.0 };
        let numbers: Vec<_> =
            elements.flat_map(|element| element.chunks(size)).map(|bytes| read(bytes) / unit).collect();
        if (numbers.len() / width) as u64 == accessor.count.0 {
            Ok(numbers)
        } else {
            Err("a buffer is cut short".into())
        }
    }

    /// `None` for points and lines.
    fn part(&self, primitive: &json::mesh::Primitive) -> Result<Option<Part>, String> {
        let triangle: fn(usize) -> [usize; 3] = match primitive.mode {
            Valid(Mode::Triangles) => |n| [n * 3, n * 3 + 1, n * 3 + 2],
            Valid(Mode::TriangleStrip) => |n| [n, n + 1 + n % 2, n + 2 - n % 2],
            Valid(Mode::TriangleFan) => |n| [0, n + 1, n + 2],
            _ => return Ok(None),
        };
        let attribute = |name, width| {
            primitive.attributes.get(&Valid(name)).map_or(Ok(Vec::new()), |&accessor| self.numbers(accessor, width))
        };
        let positions = attribute(Semantic::Positions, 3)?;
        let order: Vec<u32> = match primitive.indices {
            Some(accessor) => self.numbers(accessor, 1)?.into_iter().map(|index| index as u32).collect(),
            None => (0..positions.len() as u32 / 3).collect(),
        };
        let corners = (0..).map(triangle).take_while(|corners| corners.iter().all(|&corner| corner < order.len()));
        Ok(Some(Part {
            positions,
            normals: attribute(Semantic::Normals, 3)?,
            uvs: attribute(Semantic::TexCoords(0), 2)?,
            indices: corners.flatten().map(|corner| order[corner]).collect(),
            material: primitive.material.map(|material| material.value()),
        }))
    }

    fn texture(&self, texture: Index<json::Texture>) -> Result<Vec<u8>, String> {
        let image = self.get(self.get(texture)?.source)?;
        match (&image.uri, image.buffer_view) {
            (Some(uri), _) => fetch(uri, |name| read_picture(self.path, name)),
            (None, Some(view)) => self.view(self.get(view)?).map(Vec::from),
            (None, None) => Err("an image has no data".into()),
        }
    }
}

/// The data that is embedded in a URI, or else the content of the file that it names.
fn fetch(uri: &str, read: impl Fn(&str) -> Result<Vec<u8>, String>) -> Result<Vec<u8>, String> {
    match uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
        Some((_, encoded)) => {
            BASE64_STANDARD.decode(encoded).map_err(|error| format!("embedded data is damaged: {error}"))
        }
        None => read(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy()),
    }
}
