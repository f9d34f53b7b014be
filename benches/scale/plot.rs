//! An SVG plot of the cost of an agent against the number of agents.

use std::{error::Error, path::Path};

use plotters::prelude::*;

/// Blue, orange and grey, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 3] = [RGBColor(0, 114, 178), RGBColor(230, 159, 0), RGBColor(110, 110, 110)];
const AGENTS: std::ops::Range<f64> = 80.0..12_000.0;

pub(crate) fn draw(file: &Path, curves: &[(&str, Vec<(f64, f64)>)], bot: Option<f64>) -> Result<(), Box<dyn Error>> {
    let fifth =
        bot.map(|bot| ("a fifth of an OpenArena bot", vec![(AGENTS.start, bot / 5.0), (AGENTS.end, bot / 5.0)]));
    let curves: Vec<_> = curves.iter().chain(&fifth).collect();
    let highest = curves.iter().flat_map(|(_, points)| points).map(|&(_, micros)| micros).fold(0.0, f64::max);
    let area = SVGBackend::new(file, (720, 400)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut builder = ChartBuilder::on(&area);
    builder.margin(24).x_label_area_size(44).y_label_area_size(56);
    let mut chart = builder.build_cartesian_2d(AGENTS.log_scale(), 0.0..1.1 * highest)?;
    let whole = |number: &f64| format!("{number:.0}");
    let mut mesh = chart.configure_mesh();
    mesh.x_desc("agents").y_desc("CPU µs for each agent-second").x_label_formatter(&whole).y_label_formatter(&whole);
    mesh.label_style(("sans-serif", 16)).light_line_style(TRANSPARENT).draw()?;
    for ((name, points), style) in curves.into_iter().zip(COLOURS.map(|colour| colour.stroke_width(2))) {
        let line = chart.draw_series(LineSeries::new(points.iter().copied(), style))?;
        line.label(*name).legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    let mut legend = chart.configure_series_labels();
    legend.label_font(("sans-serif", 16)).position(SeriesLabelPosition::LowerRight).background_style(WHITE).draw()?;
    Ok(area.present()?)
}
