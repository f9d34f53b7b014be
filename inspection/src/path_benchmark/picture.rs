//! A picture of a map, a path across it, and what was searched.

use muss_agent::Solver;
use muss_laboratory::Error;
use muss_protocol::{
    IVec2, Vec2,
    moving_ai::{Map, Problem},
};

type Colour = [u8; 3];

/// A cell gets as many whole pixels as fit in this, and one at least.
const SIDE_PIXELS: i32 = 1100;
const OPEN: Colour = [250, 248, 242];
const BLOCKED: Colour = [52, 56, 66];
const SEARCHED: Colour = [150, 200, 240];
/// Of the clusters or polygons that the path finder divides the map into.
const BORDER: Colour = [205, 190, 160];
const PATH: Colour = [215, 40, 50];
const START: Colour = [20, 150, 70];
const GOAL: Colour = [130, 50, 190];

struct Canvas {
    size: IVec2,
    /// Pixels to a cell.
    scale: f32,
    pixels: Vec<Colour>,
}

/// The bytes of a PNG file.
pub(super) fn draw(map: &Map, solver: &mut Solver, problem: Option<&Problem>) -> Result<Vec<u8>, Error> {
    let scale = (SIDE_PIXELS / map.size().max_element()).max(1);
    let size = map.size() * scale;
    let mut canvas = Canvas { size, scale: scale as f32, pixels: vec![OPEN; size.element_product() as usize] };
    let searched = problem.map(|problem| solver.explain(problem.start, problem.goal)).unwrap_or_default();
    for &(low, high) in &searched.visited {
        canvas.fill(low, high, SEARCHED);
    }
    let pixel = canvas.scale.recip();
    for &(low, high) in &searched.parts {
        canvas.fill(low, Vec2::new(high.x, low.y + pixel), BORDER);
        canvas.fill(low, Vec2::new(low.x + pixel, high.y), BORDER);
    }
    for (low, high) in map.rectangles(false, i32::MAX) {
        canvas.fill(low.as_vec2(), high.as_vec2(), BLOCKED);
    }
    if let Some(problem) = problem {
        for leg in solver.path().windows(2) {
            canvas.line(leg[0], leg[1]);
        }
        canvas.dot(problem.start.as_vec2() + 0.5, 6.0, START);
        canvas.dot(problem.goal.as_vec2() + 0.5, 6.0, GOAL);
    }
    canvas.encode().map_err(Error::failed)
}

impl Canvas {
    fn fill(&mut self, low: Vec2, high: Vec2, colour: Colour) {
        let [low, high] =
            [low, high].map(|corner| (corner * self.scale).round().as_ivec2().clamp(IVec2::ZERO, self.size));
        for row in (low.y..high.y).map(|row| row * self.size.x) {
            self.pixels[(row + low.x) as usize..(row + high.x) as usize].fill(colour);
        }
    }

    fn dot(&mut self, centre: Vec2, pixels: f32, colour: Colour) {
        self.fill(centre - pixels / self.scale, centre + pixels / self.scale, colour);
    }

    fn line(&mut self, from: Vec2, to: Vec2) {
        let steps = (from.distance(to) * self.scale).ceil().max(1.0);
        for step in 0..=steps as usize {
            self.dot(from.lerp(to, step as f32 / steps), 1.0, PATH);
        }
    }

    fn encode(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size.x as u32, self.size.y as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}
