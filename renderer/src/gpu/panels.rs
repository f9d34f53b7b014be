//! Draws egui's triangles. We do not use `egui-wgpu`, because on a software rasteriser its shader takes as long as the
//! whole scene.

use std::collections::HashMap;

use egui::{
    ImageData, TextureId,
    epaint::{ImageDelta, Primitive},
};
use wgpu::{BufferUsages, TextureUsages};

use super::{Gpu, bind, cache::buffer, texture_of};
use crate::{Size, art::Vertex, ui::Panels};

#[derive(Default)]
pub(super) struct PanelPainter {
    textures: HashMap<TextureId, (wgpu::Texture, wgpu::BindGroup)>,
}

impl PanelPainter {
    /// `pass` must have the panels' pipeline set. `layout` is the bind group layout for a surface's texture.
    pub(super) fn draw(
        &mut self,
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        pass: &mut wgpu::RenderPass,
        mut panels: Panels,
        size: Size,
    ) {
        for (id, changes) in panels.textures.set.drain() {
            for change in changes.iter() {
                self.update(gpu, layout, id, change);
            }
        }
        self.draw_shapes(gpu, pass, &panels, size);
        for id in panels.textures.free.drain() {
            self.textures.remove(&id);
        }
    }

    fn draw_shapes(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass, panels: &Panels, size: Size) {
        let pixels = egui::vec2(size.width as f32, size.height as f32);
        let mut vertices = Vec::new();
        let mut indices = Vec::new();
        let mut draws = Vec::new();
        for shape in &panels.shapes {
            let Primitive::Mesh(mesh) = &shape.primitive else { continue };
            let first_vertex = vertices.len() as u32;
            let first_index = indices.len() as u32;
            indices.extend(mesh.indices.iter().map(|index| first_vertex + index));
            vertices.extend(mesh.vertices.iter().map(|vertex| {
                let fraction = vertex.pos.to_vec2() * panels.scale / pixels;
                let position = [fraction.x * 2.0 - 1.0, 1.0 - fraction.y * 2.0, 0.0];
                Vertex { position, uv: vertex.uv.into(), paint: vertex.color.to_array(), ..Vertex::default() }
            }));
            let corners = [shape.clip_rect.min, shape.clip_rect.max];
            let clip = corners.map(|corner| (corner.to_vec2() * panels.scale).round().clamp(egui::Vec2::ZERO, pixels));
            draws.push((first_index..indices.len() as u32, mesh.texture_id, clip));
        }
        if indices.is_empty() {
            return;
        }
        pass.set_vertex_buffer(0, buffer(gpu, bytemuck::cast_slice(&vertices), BufferUsages::VERTEX).slice(..));
        let indices = buffer(gpu, bytemuck::cast_slice(&indices), BufferUsages::INDEX);
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        for (range, texture, [low, high]) in draws {
            if let Some((_, group)) = self.textures.get(&texture).filter(|_| (high - low).min_elem() > 0.0) {
                pass.set_scissor_rect(low.x as u32, low.y as u32, (high.x - low.x) as u32, (high.y - low.y) as u32);
                pass.set_bind_group(2, group, &[]);
                pass.draw_indexed(range, 0, 0..1);
            }
        }
    }

    /// A change with no position is a whole new texture.
    fn update(&mut self, gpu: &Gpu, layout: &wgpu::BindGroupLayout, id: TextureId, change: &ImageDelta) {
        let ImageData::Color(image) = &change.image;
        let [width, height] = image.resolution().map(|side| side as u32);
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let descriptor = texture_of(width, height, wgpu::TextureFormat::Rgba8Unorm, usage);
        if change.pos.is_none() {
            let texture = gpu.device.create_texture(&descriptor);
            let view = texture.create_view(&<_>::default());
            self.textures
                .insert(id, (texture, bind(&gpu.device, layout, vec![wgpu::BindingResource::TextureView(&view)])));
        }
        let Some((texture, _)) = self.textures.get(&id).filter(|_| !image.pixels().is_empty()) else { return };
        let [x, y] = change.pos.unwrap_or_default().map(|at| at as u32);
        let place = wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..texture.as_image_copy() };
        let rows = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(width * 4), rows_per_image: None };
        let texels: Vec<_> = image.pixels().iter().flat_map(egui::Color32::to_array).collect();
        gpu.queue.write_texture(place, &texels, rows, descriptor.size);
    }
}
