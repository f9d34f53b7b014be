//! A team's strength against the radio's loss and delay, as SVG.

use std::ops::Range;

use muss_files::{FileKind, printable};
use plotters::{coord::Shift, prelude::*};

use super::{Curves, Options, Point};
use crate::Error;

pub(super) const STRENGTH_PLOT: FileKind = FileKind::new("a plot of strength by muss", |start| {
    start.starts_with(b"<svg") && String::from_utf8_lossy(start).contains(TITLE_START)
});
const TITLE_START: &str = "The strength of ";
const FONT: (&str, u32) = ("sans-serif", 16);
/// Blue and orange, which colour-blind readers can tell apart.
const TEAM: RGBColor = RGBColor(0, 114, 178);
const MUTE: RGBColor = RGBColor(230, 159, 0);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), Box<dyn std::error::Error>>;

pub(super) fn strength_plot(curves: &Curves, options: &Options) -> Result<String, Error> {
    let mut svg = String::new();
    draw(curves, options, &SVGBackend::with_string(&mut svg, (800, 340)).into_drawing_area()).map_err(Error::failed)?;
    Ok(svg)
}

fn draw(curves: &Curves, options: &Options, area: &Area) -> Drawn {
    let against = curves.opponent.as_ref().map(|opponent| format!(", against {opponent}")).unwrap_or_default();
    let title = printable(&format!("{TITLE_START}{} in {}{against}", options.brain, options.scenario)).to_string();
    area.fill(&WHITE)?;
    let (left, right) = area.titled(&title, FONT)?.split_horizontally(400);
    draw_panel(curves, &curves.loss, "share of messages lost", &left)?;
    draw_panel(curves, &curves.delay, "delay in seconds", &right)?;
    Ok(area.present()?)
}

/// The label and the range of the upright axis.
fn strength_axis(curves: &Curves) -> (&'static str, Range<f64>) {
    if curves.opponent.is_some() {
        return ("share of matches won", 0.0..1.0);
    }
    let strengths = curves.loss.iter().chain(&curves.delay).map(|point| &point.strength).chain([&curves.mute]);
    let bounds = strengths.flat_map(|strength| strength.interval);
    ("mean score", bounds.clone().fold(0.0, f64::min)..1.05 * bounds.fold(1.0, f64::max))
}

fn draw_panel(curves: &Curves, points: &[Point], label: &str, area: &Area) -> Drawn {
    let (measure, range) = strength_axis(curves);
    let end = points.last().map_or(1.0, |point| point.at.ceil());
    let mut chart = ChartBuilder::on(area)
        .margin(14)
        .x_label_area_size(44)
        .y_label_area_size(56)
        .build_cartesian_2d(0.0..end, range)?;
    let mut mesh = chart.configure_mesh();
    mesh.x_desc(label)
        .y_desc(measure)
        .label_style(FONT)
        .x_labels(6)
        .y_labels(6)
        .light_line_style(TRANSPARENT)
        .draw()?;
    let bound = |side: usize| points.iter().map(move |point| (point.at, point.strength.interval[side]));
    chart.draw_series([Polygon::new(bound(0).chain(bound(1).rev()).collect::<Vec<_>>(), TEAM.mix(0.15))])?;
    let team = points.iter().map(|point| (point.at, point.strength.value)).collect();
    let mute = vec![(0.0, curves.mute.value), (end, curves.mute.value)];
    for (name, line, colour) in [("with its radio (95% interval)", team, TEAM), ("mute", mute, MUTE)] {
        let style = colour.stroke_width(2);
        let key = move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style);
        chart.draw_series(LineSeries::new(line, style))?.label(name).legend(key);
    }
    let mut legend = chart.configure_series_labels();
    Ok(legend.position(SeriesLabelPosition::LowerLeft).background_style(WHITE).label_font(FONT).draw()?)
}
