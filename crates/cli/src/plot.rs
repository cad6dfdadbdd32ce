//! Line charts, one above the other, over a shared axis.

use crate::text::grouped;
use anyhow::{Context, Result};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};
use tiny_skia::{ColorU8, LineJoin, Paint, PathBuilder, Pixmap, Rect, Stroke, Transform};

const WIDTH: f32 = 1200.0;
const PANEL_HEIGHT: f32 = 200.0;
const LEFT: f32 = 100.0;
const RIGHT: f32 = WIDTH - 50.0;
const LETTER: f32 = get_raster_width(FontWeight::Regular, RasterHeight::Size16) as f32;

type Rgb = [u8; 3];
const PAPER: Rgb = [252, 252, 250];
const INK: Rgb = [40, 44, 52];
const RULE: Rgb = [224, 226, 230];
const PENS: [Rgb; 2] = [[0, 114, 178], [213, 94, 0]];

/// A named value for each x, none of them negative.
pub(crate) type Line<'a> = (&'a str, Vec<f64>);

/// A PNG file with a chart for each list of lines. `xs` rise.
pub(crate) fn draw(x_name: &str, xs: &[f64], charts: &[Vec<Line<'_>>]) -> Result<Vec<u8>> {
    let height = PANEL_HEIGHT * charts.len() as f32 + 60.0;
    let mut page = Page(Pixmap::new(WIDTH as u32, height as u32).context("cannot make the plot")?);
    page.fill([0.0, 0.0], [WIDTH, height], PAPER);
    let x_axis = Axis::new(
        xs.first().map_or(0.0, |first| first - 1.0),
        *xs.last().unwrap_or(&1.0),
        1.0,
        8.0,
    );
    let x_of = |x: f64| LEFT + x_axis.share(x) * (RIGHT - LEFT);
    for (nth, lines) in charts.iter().enumerate() {
        let (top, bottom) = (PANEL_HEIGHT * nth as f32 + 44.0, PANEL_HEIGHT * (nth + 1) as f32);
        let highest =
            lines.iter().flat_map(|line| &line.1).fold(0.0, |most, &value| value.max(most));
        let y_axis = Axis::new(0.0, if highest > 0.0 { highest * 1.1 } else { 1.0 }, 1e-6, 4.0);
        let y_of = |y: f64| bottom - y_axis.share(y) * (bottom - top);
        for (y, label) in y_axis.marks() {
            page.fill([LEFT, y_of(y).round()], [RIGHT - LEFT, 1.0], RULE);
            page.text(&label, [LEFT - 10.0, y_of(y) - 8.0], 1.0, INK);
        }
        x_axis
            .marks()
            .for_each(|(x, _)| page.fill([x_of(x).round(), top], [1.0, bottom - top], RULE));
        let mut legend = LEFT;
        for ((name, values), &pen) in lines.iter().zip(PENS.iter().cycle()) {
            page.line(xs.iter().zip(values).map(|(&x, &y)| [x_of(x), y_of(y)]), pen);
            page.text(name, [legend, top - 24.0], 0.0, pen);
            legend += (name.len() + 3) as f32 * LETTER;
        }
    }
    x_axis.marks().for_each(|(x, label)| page.text(&label, [x_of(x), height - 52.0], 0.5, INK));
    page.text(x_name, [LEFT.midpoint(RIGHT), height - 28.0], 0.5, INK);
    Ok(page.0.encode_png()?)
}

struct Axis {
    from: f64,
    to: f64,
    /// Between two marks: 1, 2 or 5 times a power of ten.
    step: f64,
}

impl Axis {
    fn new(from: f64, to: f64, least_step: f64, most_marks: f64) -> Self {
        let rough = ((to - from) / most_marks).max(least_step);
        let power = 10_f64.powf(rough.log10().floor());
        let step =
            [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= rough).unwrap_or(10.0)
                * power;
        Self { from, to: to.max(from + least_step), step }
    }

    fn share(&self, value: f64) -> f32 {
        ((value - self.from) / (self.to - self.from)) as f32
    }

    fn marks(&self) -> impl Iterator<Item = (f64, String)> {
        let decimals = (-self.step.log10().floor()).max(0.0) as usize;
        ((self.from / self.step).ceil() as u64..=(self.to / self.step) as u64).map(move |nth| {
            let value = nth as f64 * self.step;
            (
                value,
                if decimals == 0 { grouped(value as u64) } else { format!("{value:.decimals$}") },
            )
        })
    }
}

struct Page(Pixmap);

impl Page {
    fn fill(&mut self, [x, y]: [f32; 2], [width, height]: [f32; 2], colour: Rgb) {
        if let Some(area) = Rect::from_xywh(x, y, width, height) {
            self.0.fill_rect(area, &paint(colour), Transform::identity(), None);
        }
    }

    fn line(&mut self, mut points: impl Iterator<Item = [f32; 2]>, colour: Rgb) {
        let Some([x, y]) = points.next() else { return };
        let mut path = PathBuilder::new();
        // With some length, so that a single point shows.
        path.move_to(x - 1.0, y);
        path.line_to(x, y);
        points.for_each(|[x, y]| path.line_to(x, y));
        let stroke = Stroke { width: 1.5, line_join: LineJoin::Round, ..Stroke::default() };
        if let Some(path) = path.finish() {
            self.0.stroke_path(&path, &paint(colour), &stroke, Transform::identity(), None);
        }
    }

    /// Writes on bare paper. `anchor` is the share of the text that is left of `x`.
    fn text(&mut self, text: &str, [x, y]: [f32; 2], anchor: f32, colour: Rgb) {
        let left = x - anchor * text.len() as f32 * LETTER;
        let glyphs = text
            .chars()
            .filter_map(|letter| get_raster(letter, FontWeight::Regular, RasterHeight::Size16));
        for (nth, glyph) in glyphs.enumerate() {
            for (row, covers) in glyph.rows().enumerate() {
                let start =
                    (y as usize + row) * WIDTH as usize + (left + nth as f32 * LETTER) as usize;
                for (pixel, &cover) in self.0.pixels_mut().iter_mut().skip(start).zip(covers) {
                    let [red, green, blue] = [0, 1, 2].map(|part| {
                        let (paper, ink) = (f32::from(PAPER[part]), f32::from(colour[part]));
                        (paper + (ink - paper) * f32::from(cover) / 255.0) as u8
                    });
                    *pixel = ColorU8::from_rgba(red, green, blue, 255).premultiply();
                }
            }
        }
    }
}

fn paint([red, green, blue]: Rgb) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, 255);
    paint
}
