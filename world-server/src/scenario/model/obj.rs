//! Wavefront OBJ, with its `.mtl` file.

use std::path::Path;

use muss_files::decode;
use rapier3d::glamx::Affine3A;

use super::{Model, Part, check_size, read_beside, read_picture};

pub(super) fn read(bytes: &[u8], placement: Affine3A, model: &mut Model) -> Result<(), String> {
    let path = model.path;
    let read_materials = |name: &Path| {
        let warn = |reason: &String| tracing::warn!("{}: its materials are left out: {reason}", path.display());
        let bytes = read_beside(path, &name.to_string_lossy()).inspect_err(warn).unwrap_or_default();
        tobj::load_mtl_buf(&mut decode(&bytes).as_bytes())
    };
    let text = decode(bytes);
    // tobj has no limit of its own, so the size is checked before it reads.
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
