//! The plots, as SVG.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::register_font;
use std::error::Error;
use std::path::Path;

const SIZE: (u32, u32) = (860, 340);
const FONT: (&str, u32) = ("sans-serif", 15);
const TITLE: (&str, u32) = ("sans-serif", 20);
const COLOURS: [RGBColor; 4] =
    [RGBColor(0, 114, 178), RGBColor(86, 180, 233), RGBColor(230, 159, 0), RGBColor(130, 130, 130)];

fn blank(path: &Path) -> Result<DrawingArea<SVGBackend<'_>, Shift>, Box<dyn Error>> {
    // Labels are laid out by measuring them in this font.
    register_font(FONT.0, FontStyle::Normal, dejavu::sans::regular())
        .map_err(|_| "cannot load the plot's font")?;
    let area = SVGBackend::new(path, SIZE).into_drawing_area();
    area.fill(&WHITE)?;
    Ok(area)
}

/// For each scene, the times of the grid, the R*-tree and the fastest peer.
pub(crate) fn bars(
    path: &Path,
    title: &str,
    scenes: &[(&str, [f64; 3])],
) -> Result<(), Box<dyn Error>> {
    let area = blank(path)?;
    let tallest = scenes.iter().flat_map(|scene| scene.1).fold(0.0, f64::max);
    let mut chart = frame(&area, title)
        .build_cartesian_2d(-0.5..scenes.len() as f64 - 0.5, 0.0..tallest * 1.1)?;
    let scene_at =
        |x: &f64| scenes.get(x.round() as usize).map_or(String::new(), |scene| scene.0.to_owned());
    let mut mesh = chart.configure_mesh();
    mesh.disable_x_mesh()
        .max_light_lines(0)
        .x_labels(scenes.len() + 1)
        .x_label_formatter(&scene_at);
    mesh.y_desc("ms").y_label_formatter(&|ms| ms.to_string()).label_style(FONT).draw()?;
    for ((nth, name), colour) in
        ["grid", "rtree", "fastest peer"].into_iter().enumerate().zip(COLOURS)
    {
        let bar = |(place, (_, times)): (usize, &(&str, [f64; 3]))| {
            let left = place as f64 - 0.39 + nth as f64 * 0.26;
            Rectangle::new([(left, 0.0), (left + 0.25, times[nth])], colour.filled())
        };
        chart
            .draw_series(scenes.iter().enumerate().map(bar))?
            .label(name)
            .legend(move |at| swatch(at, colour));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperLeft)
        .label_font(FONT)
        .draw()?;
    Ok(area.present()?)
}

/// For each number of bodies, the time a body of each series.
pub(crate) fn lines(
    path: &Path,
    series: [&str; 4],
    rows: &[(f64, [f64; 4])],
) -> Result<(), Box<dyn Error>> {
    let area = blank(path)?;
    let mut chart = frame(&area, "Pairs on one thread, by number of bodies")
        .build_cartesian_2d((900.0..1.2e6).log_scale(), (10.0..3000.0).log_scale())?;
    let whole = |value: &f64| format!("{value:.0}");
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(0)
        .y_desc("ns a body")
        .x_label_formatter(&whole)
        .y_label_formatter(&whole)
        .label_style(FONT)
        .draw()?;
    for ((nth, name), colour) in series.into_iter().enumerate().zip(COLOURS) {
        let line = LineSeries::new(
            rows.iter().map(|&(count, times)| (count, times[nth])),
            colour.stroke_width(3),
        );
        chart.draw_series(line)?.label(name).legend(move |at| swatch(at, colour));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperLeft)
        .label_font(FONT)
        .draw()?;
    Ok(area.present()?)
}

fn frame<'a, 'b>(
    area: &'a DrawingArea<SVGBackend<'b>, Shift>,
    title: &str,
) -> ChartBuilder<'a, 'static, SVGBackend<'b>> {
    let mut builder = ChartBuilder::on(area);
    builder.caption(title, TITLE).margin(12).x_label_area_size(28).y_label_area_size(56);
    builder
}

fn swatch((x, y): (i32, i32), colour: RGBColor) -> Rectangle<(i32, i32)> {
    Rectangle::new([(x, y - 6), (x + 14, y + 6)], colour.filled())
}
