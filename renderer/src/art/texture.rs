//! Decodes the textures of users' models.

use std::io::Cursor;

use image::{ImageFormat, ImageReader, Limits, RgbaImage, imageops};

/// A larger picture is refused.
const MAX_SIDE: u32 = 8192;
/// A larger picture is shrunk, since nothing is seen closely enough to need more.
const MAX_KEPT_SIDE: u32 = 1024;

/// Reads PNG, JPEG or TGA. The format is found from the content, because file extensions are often wrong.
pub(crate) fn decode(bytes: &[u8]) -> Result<RgbaImage, String> {
    // TGA is the only one without a signature, so it is the fallback.
    let mut reader =
        ImageReader::with_format(Cursor::new(bytes), image::guess_format(bytes).unwrap_or(ImageFormat::Tga));
    let mut limits = Limits::default();
    limits.max_image_width = Some(MAX_SIDE);
    limits.max_image_height = Some(MAX_SIDE);
    reader.limits(limits);
    let picture = reader.decode().map_err(|error| error.to_string())?.into_rgba8();
    match picture.dimensions() {
        (0, _) | (_, 0) => Err("the picture is empty".into()),
        (..=MAX_KEPT_SIDE, ..=MAX_KEPT_SIDE) => Ok(picture),
        (width, height) => Ok(imageops::thumbnail(&picture, width.min(MAX_KEPT_SIDE), height.min(MAX_KEPT_SIDE))),
    }
}

pub(crate) fn white() -> RgbaImage {
    RgbaImage::from_pixel(1, 1, [u8::MAX; 4].into())
}
