//! Static models in a level: glTF, GLB and OBJ, as placed triangles with one mesh for each material.

use std::{
    collections::BTreeMap,
    fs,
    path::{Component, Path},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use gltf::json::{
    self, Index,
    accessor::ComponentType,
    mesh::{Mode, Semantic},
    validation::Checked::Valid,
};
use muss_protocol::{
    Vec3,
    text::{decode, find_file},
    wire,
};
use rapier3d::glamx::{Affine3A, Mat4, Quat};

/// Of a model's file, of all its buffers, and of all its textures.
const MAX_BYTES: usize = 48 << 20;
const MAX_TRIANGLES: usize = 500_000;
const MAX_VERTICES: usize = 1_000_000;
/// Nodes and their primitives, counted each time that they are used. This also ends a cycle of nodes.
const MAX_PARTS: usize = 100_000;

/// An error names the file.
pub(super) fn load(path: &Path, placement: Affine3A) -> Result<Vec<wire::Mesh>, String> {
    let mut model = Model { path, meshes: BTreeMap::new(), triangles: 0, vertices: 0 };
    let read = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("gltf" | "glb") => read_file(path).and_then(|bytes| read_gltf(&bytes, placement, &mut model)),
        Some("obj") => read_file(path).and_then(|bytes| read_obj(&bytes, placement, &mut model)),
        Some("x") => Err("muss does not read DirectX models: convert it with `assimp export model.x model.glb`".into()),
        _ => Err("a model is a .gltf, .glb or .obj file".into()),
    };
    let whole = read.and_then(|()| if model.triangles == 0 { Err("it has no triangles".into()) } else { Ok(()) });
    whole.map(|()| model.meshes.into_values().collect()).map_err(|reason| format!("{}: {reason}", path.display()))
}

fn read_file(path: &Path) -> Result<Vec<u8>, String> {
    // Opening a pipe or a device could wait for ever.
    match path.metadata().map_err(|error| error.to_string())? {
        file if !file.is_file() => Err("this is not a file".into()),
        file if file.len() > MAX_BYTES as u64 => Err(format!("it is larger than {} MiB", MAX_BYTES >> 20)),
        _ => fs::read(path).map_err(|error| error.to_string()),
    }
}

/// Triangles in their own space. Normals and texture coordinates may be missing.
struct Part {
    positions: Vec<f32>,
    normals: Vec<f32>,
    uvs: Vec<f32>,
    indices: Vec<u32>,
    material: Option<usize>,
}

struct Model<'a> {
    path: &'a Path,
    /// By material.
    meshes: BTreeMap<Option<usize>, wire::Mesh>,
    triangles: usize,
    vertices: usize,
}

impl Model<'_> {
    fn add(&mut self, part: &Part, placement: Affine3A) -> Result<(), String> {
        let (positions, triangles) = (part.positions.as_chunks::<3>().0, part.indices.as_chunks::<3>().0);
        (self.triangles, self.vertices) = (self.triangles + triangles.len(), self.vertices + positions.len());
        check_size(self.triangles, self.vertices)?;
        if part.indices.iter().any(|&index| index as usize >= positions.len()) {
            return Err("a triangle uses a vertex that is not there".into());
        }
        if !placement.is_finite() || !part.positions.iter().all(|coordinate| coordinate.is_finite()) {
            return Err("a position is not a number".into());
        }
        let mesh = self.meshes.entry(part.material).or_default();
        let (first, mirrored) = ((mesh.positions.len() / 3) as u32, placement.matrix3.determinant() < 0.0);
        let wound = triangles.iter().flat_map(|&[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] });
        mesh.indices.extend(wound.map(|index| first + index));
        let turn = placement.matrix3.inverse().transpose();
        let normals = if part.normals.len() == part.positions.len() { part.normals.as_chunks().0 } else { &[] };
        for (index, &position) in positions.iter().enumerate() {
            mesh.positions.extend(placement.transform_point3(position.into()).to_array());
            // A viewer draws flat faces where the normals are zero.
            let normal = normals.get(index).map_or(Vec3::ZERO, |&normal| turn * Vec3::from(normal));
            mesh.normals.extend(normal.normalize_or_zero().to_array());
            mesh.uvs.extend(part.uvs.as_chunks().0.get(index).unwrap_or(&[0.0; 2]));
        }
        Ok(())
    }

    /// Gives each mesh its material's colour and texture. A texture that cannot be had is only a warning.
    fn paint(
        &mut self,
        look: impl Fn(usize) -> Option<([f32; 3], Option<Result<Vec<u8>, String>>)>,
    ) -> Result<(), String> {
        let mut bytes = 0;
        for (material, mesh) in &mut self.meshes {
            let Some((colour, texture)) = material.and_then(&look) else { continue };
            let warn = |reason: &String| tracing::warn!("{}: a texture is left out: {reason}", self.path.display());
            mesh.colour = colour.into();
            mesh.texture = texture.and_then(|texture| texture.inspect_err(warn).ok()).unwrap_or_default();
            bytes += mesh.texture.len();
            if bytes > MAX_BYTES {
                return Err(format!("its textures take more than {} MiB", MAX_BYTES >> 20));
            }
        }
        Ok(())
    }
}

fn check_size(triangles: usize, vertices: usize) -> Result<(), String> {
    if triangles > MAX_TRIANGLES || vertices > MAX_VERTICES {
        return Err(format!("a model may have at most {MAX_TRIANGLES} triangles and {MAX_VERTICES} vertices"));
    }
    Ok(())
}

/// A file that a model names. What it holds goes to every viewer, so it must be in the model's folder or below.
fn read_beside(model: &Path, name: &str) -> Result<Vec<u8>, String> {
    let relative = name.replace('\\', "/");
    if !Path::new(&relative).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return Err(format!("{name} is outside the model's folder"));
    }
    read_file(&find_file(model.parent().unwrap_or(model), &relative)).map_err(|reason| format!("{name}: {reason}"))
}

fn read_picture(model: &Path, name: &str) -> Result<Vec<u8>, String> {
    let is_picture = [".png", ".jpg", ".jpeg", ".tga"].iter().any(|ending| name.to_lowercase().ends_with(ending));
    if is_picture { read_beside(model, name) } else { Err(format!("{name} is not a PNG, JPEG or TGA file")) }
}

fn read_obj(bytes: &[u8], placement: Affine3A, model: &mut Model) -> Result<(), String> {
    let path = model.path;
    let read_materials = |name: &Path| {
        let warn = |reason: &String| tracing::warn!("{}: its materials are left out: {reason}", path.display());
        let bytes = read_beside(path, &name.to_string_lossy()).inspect_err(warn).unwrap_or_default();
        tobj::load_mtl_buf(&mut decode(&bytes).as_bytes())
    };
    let text = decode(bytes);
    // The reader keeps all that it meets, so a model that is too large is refused before it starts.
    let (mut triangles, mut vertices) = (0, 0);
    for mut words in text.lines().map(str::split_ascii_whitespace) {
        match words.next() {
            Some("f") => triangles += words.count().saturating_sub(2).max(1),
            Some("v") => vertices += 1,
            _ => {}
        }
        check_size(triangles, vertices)?;
    }
    let (objects, materials) = tobj::load_obj_buf(&mut text.as_bytes(), &tobj::GPU_LOAD_OPTIONS, read_materials)
        .map_err(|error| format!("this is not a whole OBJ model: {error}"))?;
    for tobj::Model { mesh, .. } in objects {
        // OBJ counts v from the bottom of the picture.
        let uvs = mesh.texcoords.as_chunks().0.iter().flat_map(|&[u, v]| [u, 1.0 - v]).collect();
        let tobj::Mesh { positions, normals, indices, material_id, .. } = mesh;
        model.add(&Part { positions, normals, uvs, indices, material: material_id }, placement)?;
    }
    let materials = materials.map_err(|error| format!("its .mtl file is not whole: {error}"))?;
    model.paint(|index| {
        let material = materials.get(index)?;
        let texture = material.diffuse_texture.as_ref().map(|name| read_picture(path, name));
        let colour = material.diffuse.filter(|_| !matches!(texture, Some(Ok(_)))).unwrap_or([1.0; 3]);
        Some((colour, texture))
    })
}

fn read_gltf(bytes: &[u8], placement: Affine3A, model: &mut Model) -> Result<(), String> {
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
            file.part(primitive)?.map_or(Ok(()), |part| model.add(&part, placement))?;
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
        let (mut buffers, mut bytes) = (Vec::new(), 0);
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

/// What a URI holds itself, or else the file that it names.
fn fetch(uri: &str, read: impl Fn(&str) -> Result<Vec<u8>, String>) -> Result<Vec<u8>, String> {
    match uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
        Some((_, encoded)) => {
            BASE64_STANDARD.decode(encoded).map_err(|error| format!("embedded data is damaged: {error}"))
        }
        None => read(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy()),
    }
}
