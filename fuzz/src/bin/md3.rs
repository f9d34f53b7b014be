//! A model that is read has every vertex and tag that drawing it will ask for.
#![no_main]
// The renderer's files are included, and not its crate, so that this needs no graphics library.
#![allow(dead_code)]

#[path = "../../../renderer/src/art/mesh.rs"]
mod art;
#[path = "../../../renderer/src/quake/md3.rs"]
mod md3;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(model) = md3::parse(bytes) else { return };
    assert!(model.tags.iter().all(|(_, places)| places.len() == model.frames));
    for surface in &model.surfaces {
        let vertices_a_frame = surface.mesh.vertices.len() / model.frames;
        assert!(surface.mesh.indices.iter().all(|&index| (index as usize) < vertices_a_frame));
    }
});
