//! The agents' map: blocked cells, clusters and their gates, or a mesh and its links.

use glam::{Vec2, Vec3};
use muss_protocol::{
    Level,
    geometry::{flat, lift},
    wire::{Chart, chart},
};

use crate::{
    art::{Material, Mesh, Model, Paint},
    draw::{corner, translucent},
};

/// Limits on what is drawn: runs of blocked cells, borders between clusters, and levels of clusters.
const MAX_RUNS: usize = 200_000;
const MAX_SEAMS: usize = 2000;
const MAX_LEVELS: usize = 4;
/// Lifts the drawing above the ground, to avoid z-fighting.
const GROUND_OFFSET: f32 = 0.05;
const AMBER: [u8; 3] = [255, 200, 40];

pub(super) fn chart_model(chart: &Chart, level: &Level) -> Model {
    let mut mesh = Mesh::default();
    blocked_cells(&mut mesh, chart, level);
    if let Some(clusters) = &chart.clusters {
        draw_clusters(&mut mesh, clusters, chart, level);
    }
    for polygon in &chart.polygons {
        draw_polygon(&mut mesh, polygon);
    }
    for link in &chart.links {
        draw_link(&mut mesh, link);
    }
    Model::new(mesh, Material::Glow)
}

/// Draws a rectangle whose corner and size are given in cells.
fn patch(mesh: &mut Mesh, (low, size): (Vec2, Vec2), paint: Paint, chart: &Chart, level: &Level) {
    let place = |fraction| lift((low + size * Vec2::from(fraction)) * chart.cell - level.size / 2.0, GROUND_OFFSET);
    mesh.fan([(0.0, 0.0), (0.0, 1.0), (1.0, 1.0), (1.0, 0.0)].map(|fraction| corner(place(fraction), paint)));
}

fn cell_numbered(number: usize, chart: &Chart) -> Vec2 {
    let columns = chart.columns.max(1) as usize;
    Vec2::new((number % columns) as f32, (number / columns) as f32)
}

/// Draws one rectangle for each run of blocked cells in a row.
fn blocked_cells(mesh: &mut Mesh, chart: &Chart, level: &Level) {
    let columns = chart.columns.max(1) as usize;
    let cells = (columns * chart.rows as usize).min(chart.blocked.len() * 8);
    let is_blocked = |cell: usize| cell < cells && chart.blocked[cell / 8] >> (cell % 8) & 1 == 1;
    let starts = (0..cells).filter(|&cell| is_blocked(cell) && (cell % columns == 0 || !is_blocked(cell - 1)));
    for start in starts.take(MAX_RUNS) {
        let length = (start..start - start % columns + columns).take_while(|&cell| is_blocked(cell)).count() as f32;
        patch(
            mesh,
            (cell_numbered(start, chart), Vec2::new(length, 1.0)),
            translucent([225, 30, 70], 0.6),
            chart,
            level,
        );
    }
}

/// Draws the borders and gates of clusters. Each level's borders are wider than those of the level below.
fn draw_clusters(mesh: &mut Mesh, clusters: &chart::Clusters, chart: &Chart, level: &Level) {
    let cells = Vec2::new(chart.columns as f32, chart.rows as f32);
    for (&side, width) in clusters.sides.iter().take(MAX_LEVELS).zip((1..).map(|level| level as f32 * 0.3)) {
        for (across, offset) in [(Vec2::X, clusters.column_offset), (Vec2::Y, clusters.row_offset)] {
            let seams = (1..MAX_SEAMS).map(|seam| seam as f32 * side as f32 - offset as f32);
            for seam in seams.take_while(|&seam| seam < cells.dot(across)) {
                let strip = (across * (seam - width / 2.0), across * width + (1.0 - across) * cells);
                patch(mesh, strip, translucent([30, 110, 255], 0.7), chart, level);
            }
        }
    }
    for &gate in &clusters.gates {
        patch(
            mesh,
            (cell_numbered(gate as usize, chart) + 0.1, Vec2::splat(0.8)),
            translucent(AMBER, 0.9),
            chart,
            level,
        );
    }
}

fn points(numbers: &[f32]) -> impl Iterator<Item = Vec3> + Clone {
    numbers.as_chunks().0.iter().map(|&point| Vec3::from(point) + Vec3::Y * 2.0 * GROUND_OFFSET)
}

fn ribbon(mesh: &mut Mesh, from: Vec3, to: Vec3, width: f32, paint: Paint) {
    let across = lift(flat(to - from).normalize_or(Vec2::X).perp() * width / 2.0, 0.0);
    mesh.fan([from - across, from + across, to + across, to - across].map(|point| corner(point, paint)));
}

fn draw_polygon(mesh: &mut Mesh, polygon: &chart::Polygon) {
    let colour = match (polygon.low, polygon.cost > 1.0) {
        (true, _) => [190, 70, 255],
        (false, true) => [255, 90, 30],
        (false, false) => [20, 170, 255],
    };
    let corners: Vec<_> = points(&polygon.corners).collect();
    if corners.len() >= 3 {
        mesh.fan(corners.iter().rev().map(|&point| corner(point, translucent(colour, 0.35))));
    }
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        ribbon(mesh, from, to, 0.08, translucent([10, 50, 130], 0.8));
    }
}

/// An arch from its start to its end.
fn draw_link(mesh: &mut Mesh, link: &chart::Link) {
    const PIECES: u8 = 6;
    let Some((start, end)) = points(&link.ends).next().zip(points(&link.ends).nth(1)) else { return };
    let bulge = 1.5 + (end.y - start.y).abs();
    let along = |piece: u8| {
        let fraction = f32::from(piece) / f32::from(PIECES);
        start.lerp(end, fraction) + Vec3::Y * bulge * fraction * (1.0 - fraction)
    };
    for piece in 0..PIECES {
        ribbon(mesh, along(piece), along(piece + 1), 0.12, translucent(AMBER, 0.95));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn level() -> Level {
        Level { size: Vec2::splat(4.0), cell: 1.0, ..Level::default() }
    }

    #[test]
    fn runs_of_blocked_cells_end_with_their_row_and_a_short_chart_is_no_trouble() {
        let chart = Chart { columns: 4, rows: 4, cell: 1.0, blocked: vec![0b0001_1100], ..Chart::default() };
        let model = chart_model(&chart, &level());
        let far_corners: Vec<_> = model.mesh.vertices.chunks(4).map(|run| flat(run[2].position.into())).collect();
        assert_eq!(far_corners, [Vec2::new(2.0, -1.0), Vec2::new(-1.0, 0.0)]);
    }

    #[test]
    fn seams_start_from_their_offset_and_a_polygon_lies_at_its_height() {
        let clusters = chart::Clusters { sides: vec![4], column_offset: 1, ..<_>::default() };
        let chart = Chart { columns: 4, rows: 4, cell: 1.0, clusters: Some(clusters), ..Chart::default() };
        let seam = chart_model(&chart, &level()).mesh.vertices.clone();
        assert!(seam.len() == 4 && seam.iter().all(|vertex| (vertex.position[0] - 1.0).abs() < 0.2));

        let polygon = |corners: &[f32]| chart::Polygon { corners: corners.into(), ..<_>::default() };
        let polygons = vec![polygon(&[0.0, 3.0, 0.0, 1.0, 3.0, 0.0, 0.0, 3.0, 1.0]), polygon(&[7.0])];
        let model = chart_model(&Chart { polygons, links: vec![chart::Link::default()], ..Chart::default() }, &level());
        assert!(model.mesh.vertices.len() == 15 && model.mesh.vertices.iter().all(|vertex| vertex.position[1] > 3.0));
    }
}
