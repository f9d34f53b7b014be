//! A texture to draw on in place of a window.

use image::RgbImage;

use super::{Gpu, texture_of};
use crate::{Error, Size};

pub(crate) struct Canvas(wgpu::Texture);

impl Canvas {
    pub(crate) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    pub(crate) fn new(gpu: &Gpu, size: Size) -> Self {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        Self(gpu.device.create_texture(&texture_of(size.width, size.height, Self::FORMAT, usage)))
    }

    pub(crate) fn view(&self) -> wgpu::TextureView {
        self.0.create_view(&<_>::default())
    }

    pub(crate) fn read(&self, gpu: &Gpu) -> Result<RgbImage, Error> {
        let width = self.0.width();
        let height = self.0.height();
        let row_bytes = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(row_bytes) * u64::from(height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None };
        let mut encoder = gpu.device.create_command_encoder(&<_>::default());
        encoder.copy_texture_to_buffer(
            self.0.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            self.0.size(),
        );
        gpu.queue.submit([encoder.finish()]);
        // The callback ignores errors, because `get_mapped_range` reports them below.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        gpu.finish()?;
        let bytes = buffer.get_mapped_range(..).map_err(|error| Error::Graphics(error.to_string()))?;
        Ok(RgbImage::from_fn(width, height, |x, y| {
            [0, 1, 2].map(|channel| bytes[(y * row_bytes + x * 4) as usize + channel]).into()
        }))
    }
}
