//! The GPU resources that are rebuilt when the quality or the picture's size changes.

use wgpu::{BindingResource, FilterMode, MipmapFilterMode, TextureUsages};

use super::{
    Gpu, bind,
    pipelines::{DEPTH, Layouts, Pipelines, samples},
    texture_of,
};
use crate::{Quality, Size, draw::ShadowArea};

pub(super) struct QualitySetup {
    pub(super) quality: Quality,
    pub(super) pipelines: Pipelines,
    pub(super) shadow_map: wgpu::TextureView,
    /// What the shadow map now shows.
    pub(super) shadow_area: Option<ShadowArea>,
    pub(super) surroundings: wgpu::BindGroup,
}

impl QualitySetup {
    pub(super) fn new(
        gpu: &Gpu,
        layouts: &Layouts,
        skybox: &wgpu::TextureView,
        format: wgpu::TextureFormat,
        quality: Quality,
    ) -> Self {
        let device = &gpu.device;
        let side = if quality.is_high() { 4096 } else { 2048 };
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let shadow_map = device.create_texture(&texture_of(side, side, DEPTH, usage)).create_view(&<_>::default());
        let smooth = wgpu::SamplerDescriptor {
            mag_filter: FilterMode::Linear,
            min_filter: FilterMode::Linear,
            ..<_>::default()
        };
        let comparing = wgpu::SamplerDescriptor { compare: Some(wgpu::CompareFunction::LessEqual), ..smooth.clone() };
        let tiling = wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mipmap_filter: if quality.is_high() { MipmapFilterMode::Linear } else { MipmapFilterMode::Nearest },
            // Anisotropic filtering of the horizon takes minutes for one frame on Mesa's software rasteriser.
            anisotropy_clamp: if quality.is_high() && !gpu.is_software() { 8 } else { 1 },
            ..smooth.clone()
        };
        let [comparing, smooth, tiling] = [comparing, smooth, tiling].map(|sampler| device.create_sampler(&sampler));
        let resources = vec![
            BindingResource::TextureView(&shadow_map),
            BindingResource::Sampler(&comparing),
            BindingResource::TextureView(skybox),
            BindingResource::Sampler(&smooth),
            BindingResource::Sampler(&tiling),
        ];
        let surroundings = bind(device, &layouts.surroundings, resources);
        Self {
            quality,
            pipelines: Pipelines::new(device, layouts, format, quality),
            shadow_map,
            shadow_area: None,
            surroundings,
        }
    }
}

/// Where the scene is drawn: straight on the picture, or on a texture that is then resolved or scaled up.
pub(super) enum SceneTarget {
    Direct,
    Multisampled(wgpu::TextureView),
    Stretched(wgpu::TextureView, wgpu::BindGroup),
}

pub(super) struct Targets {
    pub(super) made_for: (Size, Quality),
    pub(super) depth: wgpu::TextureView,
    pub(super) scene_target: SceneTarget,
}

impl Targets {
    pub(super) fn new(
        device: &wgpu::Device,
        layouts: &Layouts,
        format: wgpu::TextureFormat,
        size: Size,
        quality: Quality,
    ) -> Self {
        let [width, height] = [size.width, size.height].map(|side| (side as f32 * quality.scale()) as u32);
        let target = |format, usage| {
            let plain = texture_of(width, height, format, usage | TextureUsages::RENDER_ATTACHMENT);
            device
                .create_texture(&wgpu::TextureDescriptor { sample_count: samples(quality), ..plain })
                .create_view(&<_>::default())
        };
        let scene_target = if samples(quality) > 1 {
            SceneTarget::Multisampled(target(format, TextureUsages::empty()))
        } else if quality.scale() < 1.0 {
            let small = target(format, TextureUsages::TEXTURE_BINDING);
            let group = bind(device, &layouts.surface, vec![BindingResource::TextureView(&small)]);
            SceneTarget::Stretched(small, group)
        } else {
            SceneTarget::Direct
        };
        Self { made_for: (size, quality), depth: target(DEPTH, TextureUsages::empty()), scene_target }
    }
}
