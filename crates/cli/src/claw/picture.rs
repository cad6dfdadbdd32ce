//! Draws frames side by side.

use super::frame::Frame;
use anyhow::{Context, Result};
use clawfin::claw::Doll;
use clawfin::spatial::{Rect, Shape};
use tiny_skia::{
    Color, FillRule, LineCap, Paint, PathBuilder, Pixmap, PixmapPaint, Stroke, Transform,
};

const WIDTH: u32 = 1600;
const GUTTER: u32 = 8;

type Rgb = [u8; 3];
const PAGE: Rgb = [16, 12, 28];
const GLASS: Rgb = [44, 36, 76];
const CHUTE: Rgb = [26, 84, 88];
const CABINET: Rgb = [232, 88, 136];
const STEEL: Rgb = [214, 222, 236];
const RAIL: Rgb = [120, 124, 156];
const INK: Rgb = [48, 28, 32];
const TARGET: Rgb = [120, 255, 150];
/// Of a doll that weighs nothing, and of one that weighs [`HEAVY`] or more.
const FUR: [Rgb; 2] = [[255, 240, 190], [190, 96, 48]];
const HEAVY: f32 = 3.0;

/// The frames as a PNG file.
pub(super) fn draw(frames: &[Frame]) -> Result<Vec<u8>> {
    let [wide, high] = frames.first().context("there was no try to draw")?.view.size();
    let columns = if wide > 2.0 * high { 2 } else { 4 };
    let width = (WIDTH - GUTTER) / columns - GUTTER;
    let height = ((width as f32 * high / wide) as u32).clamp(16, WIDTH);
    let rows = (frames.len() as u32).div_ceil(columns);
    let blank = |width, height, colour: Rgb| {
        let mut picture =
            Pixmap::new(width, height).context("cannot make a picture of this size")?;
        picture.fill(paint_colour(colour));
        anyhow::Ok(picture)
    };
    let mut page = blank(WIDTH, rows * (height + GUTTER) + GUTTER, PAGE)?;
    for (nth, frame) in (0..).zip(frames) {
        let scale = (width as f32 / wide).min(height as f32 / high);
        let transform = Transform::from_scale(scale, scale)
            .pre_translate(-frame.view.min[0], -frame.view.min[1]);
        let mut canvas = Canvas { picture: blank(width, height, GLASS)?, transform };
        canvas.frame(frame);
        let [x, y] = [nth % columns * (width + GUTTER), nth / columns * (height + GUTTER)]
            .map(|at| (at + GUTTER) as i32);
        page.draw_pixmap(
            x,
            y,
            canvas.picture.as_ref(),
            &PixmapPaint::default(),
            Transform::identity(),
            None,
        );
    }
    Ok(page.encode_png()?)
}

struct Canvas {
    picture: Pixmap,
    transform: Transform,
}

impl Canvas {
    fn frame(&mut self, frame: &Frame) {
        frame.chutes.iter().for_each(|&chute| self.fill(chute.into(), CHUTE));
        for doll in &frame.dolls {
            self.doll(doll, frame.target == Some(doll.id));
        }
        frame.walls.iter().for_each(|&wall| self.fill(wall, CABINET));
        for &[carriage, hook] in &frame.cables {
            self.fill(
                Shape::rect(
                    [frame.view.min[0], carriage[1] - 0.7],
                    [frame.view.max[0], carriage[1] + 0.7],
                ),
                RAIL,
            );
            self.fill(Shape::capsule(carriage, hook, 0.25), STEEL);
        }
        for &[carriage, _] in &frame.cables {
            self.fill(Rect::around(carriage, [6.0, 2.2]).into(), CABINET);
        }
        frame.claw_parts.iter().for_each(|&part| self.fill(part, STEEL));
    }

    /// A bear's face or a parcel, which shows how the doll has turned. Heavier dolls are darker.
    fn doll(&mut self, doll: &Doll, is_target: bool) {
        let share = (doll.weight / HEAVY).min(1.0);
        let fur = [0, 1, 2].map(|nth| {
            (f32::from(FUR[0][nth]) * (1.0 - share) + f32::from(FUR[1][nth]) * share) as u8
        });
        let ((sin, cos), [x, y], radius) = (doll.angle.sin_cos(), doll.position, doll.radius);
        let place = |[right, down]: [f32; 2]| {
            [x + (right * cos - down * sin) * radius, y + (right * sin + down * cos) * radius]
        };
        let edge = if is_target { TARGET } else { fur.map(|part| part / 4 * 3) };
        if doll.is_box {
            // Strokes side by side fill the square, and two more are its ribbon.
            let mut stroke = |from, to, size: f32, colour| {
                self.fill(Shape::capsule(place(from), place(to), size * radius), colour)
            };
            for (half, colour) in [(Doll::BOX_SIDE / 2.0 - 0.15, edge), (0.55, fur)] {
                for down in (-4..=4_i8).map(|nth| half * f32::from(nth) / 4.0) {
                    stroke([-half, down], [half, down], 0.15, colour);
                    stroke([down, -half], [down, half], 0.15, colour);
                }
            }
            stroke([-0.72, 0.0], [0.72, 0.0], 0.1, edge);
            return stroke([0.0, -0.72], [0.0, 0.72], 0.1, edge);
        }
        let mut spot =
            |at, size: f32, colour| self.fill(Shape::circle(place(at), size * radius), colour);
        spot([0.0; 2], 1.0, edge);
        spot([0.0, 0.08], 0.76, fur);
        for side in [-1.0, 1.0] {
            spot([0.46 * side, -0.52], 0.26, fur);
            spot([0.28 * side, -0.08], 0.09, INK);
        }
        spot([0.0, 0.36], 0.28, [255, 250, 235]);
        spot([0.0, 0.27], 0.1, INK);
    }

    fn fill(&mut self, shape: Shape, colour: Rgb) {
        let mut paint = Paint::default();
        paint.set_color(paint_colour(colour));
        let (mut path, Rect { min, max }) = (PathBuilder::new(), shape.bounds());
        let line = match shape {
            Shape::Circle { centre: [x, y], radius } => {
                path.push_circle(x, y, radius);
                None
            }
            Shape::Capsule { from, to, radius } => Some((from, to, radius)),
            Shape::Segment { from, to } => Some((from, to, 0.5)),
            _ => {
                tiny_skia::Rect::from_ltrb(min[0], min[1], max[0], max[1])
                    .into_iter()
                    .for_each(|rect| path.push_rect(rect));
                None
            }
        };
        if let Some((from, to, _)) = line {
            path.move_to(from[0], from[1]);
            path.line_to(to[0], to[1]);
        }
        let Some(path) = path.finish() else { return };
        match line {
            Some((.., radius)) => {
                let stroke =
                    Stroke { width: 2.0 * radius, line_cap: LineCap::Round, ..Stroke::default() };
                self.picture.stroke_path(&path, &paint, &stroke, self.transform, None);
            }
            None => self.picture.fill_path(&path, &paint, FillRule::Winding, self.transform, None),
        }
    }
}

fn paint_colour([red, green, blue]: Rgb) -> Color {
    Color::from_rgba8(red, green, blue, 255)
}
