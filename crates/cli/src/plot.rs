//! Line charts, one above the other, over a shared axis.

use crate::text::grouped;
use anyhow::{Result, anyhow};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::register_font;

const WIDTH: u32 = 1200;
const CHART_HEIGHT: u32 = 220;
const FONT: (&str, u32) = ("sans-serif", 16);
const RULE: RGBColor = RGBColor(224, 226, 230);
const PENS: [RGBColor; 2] = [RGBColor(0, 114, 178), RGBColor(213, 94, 0)];

/// A named value for each x, none of them negative.
pub(crate) type Line<'a> = (&'a str, Vec<f64>);

/// A PNG file with a chart for each list of lines. `xs` rise.
pub(crate) fn draw(x_name: &str, xs: &[f64], charts: &[Vec<Line<'_>>]) -> Result<Vec<u8>> {
    register_font(FONT.0, FontStyle::Normal, dejavu::sans::regular())
        .map_err(|_| anyhow!("cannot load the plot's font"))?;
    let height = CHART_HEIGHT * charts.len() as u32;
    let mut pixels = vec![u8::MAX; (3 * WIDTH * height) as usize];
    let page = BitMapBackend::with_buffer(&mut pixels, (WIDTH, height)).into_drawing_area();
    for (area, lines) in page.split_evenly((charts.len(), 1)).iter().zip(charts) {
        draw_chart(area, x_name, xs, lines)?;
    }
    drop(page);

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, WIDTH, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(file)
}

fn draw_chart(
    area: &DrawingArea<BitMapBackend<'_>, Shift>,
    x_name: &str,
    xs: &[f64],
    lines: &[Line<'_>],
) -> Result<()> {
    let x_range = xs.first().map_or(0.0, |first| first - 1.0)..xs.last().copied().unwrap_or(1.0);
    // An axis needs an end, even if a loss has run away.
    let values = lines.iter().flat_map(|line| &line.1).filter(|value| value.is_finite());
    let highest = values.fold(0.0, |max, &value| value.max(max));
    // The legend stands above the lines.
    let top = if highest > 0.0 { highest * (1.0 + 0.25 * lines.len() as f64) } else { 1.0 };
    let mut chart = ChartBuilder::on(area)
        .margin(10)
        .margin_right(50)
        .x_label_area_size(40)
        .y_label_area_size(100)
        .build_cartesian_2d(x_range, 0.0..top)?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(RULE)
        .label_style(FONT)
        .x_desc(x_name)
        .x_label_formatter(&|&x| whole(x).unwrap_or_default())
        .y_labels(6)
        .y_label_formatter(&|&y| whole(y).unwrap_or_else(|| (y as f32).to_string()))
        .draw()?;
    for ((name, values), pen) in lines.iter().zip(PENS.iter().cycle()) {
        let points = xs.iter().copied().zip(values.iter().copied());
        // A single point makes no line, so it gets a dot.
        let dot = if xs.len() == 1 { 3 } else { 0 };
        chart
            .draw_series(LineSeries::new(points, pen.filled()).point_size(dot))?
            .label(*name)
            .legend(|(x, y)| PathElement::new([(x, y), (x + 20, y)], pen.stroke_width(2)));
    }
    let mut legend = chart.configure_series_labels();
    legend.position(SeriesLabelPosition::UpperLeft).margin(4).label_font(FONT);
    Ok(legend.background_style(WHITE.mix(0.8)).draw()?)
}

/// The label of a mark that is a whole number, but for rounding.
fn whole(mark: f64) -> Option<String> {
    ((mark - mark.round()).abs() <= 1e-12 * mark).then(|| grouped(mark.round() as u64))
}
