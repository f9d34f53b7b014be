//! The fitness curve, as SVG.

use muss_files::FileKind;
use plotters::prelude::*;

use super::population::Generation;
use crate::Error;

pub(super) const FITNESS_CURVE: FileKind = FileKind::new("a fitness curve of muss", |start| {
    start.starts_with(b"<svg") && String::from_utf8_lossy(start).contains(FITNESS_LABEL)
});
const FITNESS_LABEL: &str = "fitness (lower is better)";
/// Blue and orange, which colour-blind readers can tell apart.
const CURVES: [(&str, RGBColor); 2] = [("best", RGBColor(0, 114, 178)), ("median", RGBColor(230, 159, 0))];

pub(super) fn fitness_curve(history: &[Generation]) -> Result<String, Error> {
    let mut svg = String::new();
    draw(history, &SVGBackend::with_string(&mut svg, (720, 400)).into_drawing_area()).map_err(Error::failed)?;
    Ok(svg)
}

fn draw(
    history: &[Generation],
    area: &DrawingArea<SVGBackend, plotters::coord::Shift>,
) -> Result<(), Box<dyn std::error::Error>> {
    let low = history.iter().map(|generation| generation.best).fold(f64::INFINITY, f64::min);
    let high = history.iter().map(|generation| generation.median).fold(low + 1.0, f64::max);
    let margin = (high - low) / 20.0;
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(area)
        .margin(16)
        .x_label_area_size(44)
        .y_label_area_size(64)
        .build_cartesian_2d(1..history.len().max(2), low - margin..high + margin)?;
    let mut mesh = chart.configure_mesh();
    mesh.x_desc("generation").y_desc(FITNESS_LABEL).label_style(("sans-serif", 16));
    mesh.y_label_formatter(&|fitness| format!("{fitness:.0}")).light_line_style(TRANSPARENT).draw()?;
    for (curve, (name, colour)) in CURVES.into_iter().enumerate() {
        let points = (1..).zip(history.iter().map(|generation| [generation.best, generation.median][curve]));
        let style = colour.stroke_width(2);
        let key = move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style);
        chart.draw_series(LineSeries::new(points, style))?.label(name).legend(key);
    }
    let mut legend = chart.configure_series_labels();
    legend.position(SeriesLabelPosition::UpperRight).background_style(WHITE).label_font(("sans-serif", 16)).draw()?;
    Ok(area.present()?)
}
