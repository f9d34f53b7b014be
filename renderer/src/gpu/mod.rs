//! Drawing with wgpu.

mod cache;
mod painter;
mod panels;
mod pipelines;
mod readback;
mod setup;

use std::sync::{Arc, OnceLock};

pub(crate) use painter::{Painter, Picture};
pub(crate) use readback::Canvas;

use crate::Error;

#[derive(Clone)]
pub(crate) struct Gpu {
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    /// The first error that wgpu reported. Without our handler it would panic.
    failure: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Honours `WGPU_BACKEND` and wgpu's other environment variables.
    pub(crate) fn instance() -> wgpu::Instance {
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env())
    }

    pub(crate) fn new(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self, Error> {
        let wanted = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..<_>::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&wanted)).map_err(|error| {
            tracing::debug!("{error}");
            Error::NoAdapter("none was found for Vulkan, Metal or DirectX 12".into())
        })?;
        tracing::debug!("drawing with {}", adapter.get_info().name);
        let wanted = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..<_>::default() };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&wanted)).map_err(|error| Error::NoAdapter(error.to_string()))?;
        let failure = Arc::new(OnceLock::new());
        let on_error = failure.clone();
        let on_loss = failure.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| _ = on_error.set(error.to_string())));
        device.set_device_lost_callback(move |_, reason| _ = on_loss.set(format!("the adapter was lost: {reason}")));
        Ok(Self { adapter, device, queue, failure })
    }

    pub(crate) fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    fn check(&self) -> Result<(), Error> {
        match self.failure.get() {
            Some(reason) => Err(Error::Graphics(reason.clone())),
            None => Ok(()),
        }
    }

    /// Waits until all that was submitted is drawn.
    pub(crate) fn finish(&self) -> Result<(), Error> {
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| Error::Graphics(error.to_string()))?;
        self.check()
    }
}

/// A plain two-dimensional texture, for callers to vary.
fn texture_of(
    width: u32,
    height: u32,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: width.max(1), height: height.max(1), depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

fn bind(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: Vec<wgpu::BindingResource>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        resources.into_iter().zip(0..).map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}
