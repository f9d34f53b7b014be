//! Static models in a level: glTF, GLB and OBJ, as placed triangles with one mesh for each material.

mod gltf;
mod obj;

use std::{
    collections::BTreeMap,
    fs,
    path::{Component, Path},
};

use muss_files::find_file;
use muss_protocol::{Vec3, wire};
use rapier3d::glamx::Affine3A;

/// The limit on each of these: a model's file, all its buffers, and all its textures.
const MAX_BYTES: usize = 48 << 20;
const MAX_TRIANGLES: usize = 500_000;
const MAX_VERTICES: usize = 1_000_000;

/// An error names the file.
pub(super) fn load(path: &Path, placement: Affine3A) -> Result<Vec<wire::Mesh>, String> {
    let mut model = Model { path, meshes: BTreeMap::new(), triangles: 0, vertices: 0 };
    let read = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("gltf" | "glb") => read_file(path).and_then(|bytes| gltf::read(&bytes, placement, &mut model)),
        Some("obj") => read_file(path).and_then(|bytes| obj::read(&bytes, placement, &mut model)),
        Some("x") => Err("muss does not read DirectX models: convert it with `assimp export model.x model.glb`".into()),
        _ => Err("a model is a .gltf, .glb or .obj file".into()),
    };
    read.map_err(|reason| format!("{}: {reason}", path.display()))?;
    if model.triangles == 0 {
        return Err(format!("{}: it has no triangles", path.display()));
    }
    Ok(model.meshes.into_values().collect())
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
        let positions = part.positions.as_chunks::<3>().0;
        let triangles = part.indices.as_chunks::<3>().0;
        self.triangles += triangles.len();
        self.vertices += positions.len();
        check_size(self.triangles, self.vertices)?;
        if part.indices.iter().any(|&index| index as usize >= positions.len()) {
            return Err("a triangle uses a vertex that is not there".into());
        }
        if !placement.is_finite() || !part.positions.iter().all(|coordinate| coordinate.is_finite()) {
            return Err("a position is not a number".into());
        }
        let mesh = self.meshes.entry(part.material).or_default();
        let first = (mesh.positions.len() / 3) as u32;
        let mirrored = placement.matrix3.determinant() < 0.0;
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

    /// Gives each mesh its material's colour and texture. A texture that cannot be read is only a warning.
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

/// Reads a file that a model names. Its content goes to every viewer, so it must be in the model's folder or below.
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
