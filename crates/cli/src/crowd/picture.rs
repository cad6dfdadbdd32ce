//! Draws the whole map, with its agents.

use anyhow::{Context, Result};
use clawfin::crowd::{Crowd, Order, Status};
use tiny_skia::{FillRule, Paint, PathBuilder, Pixmap, Rect, Stroke, Transform};

const LONG_SIDE: f32 = 1600.0;
/// In pixels. Smaller agents are drawn this large, or they would not show.
const LEAST_RADIUS: f32 = 0.7;

const GROUND: [u8; 3] = [244, 240, 230];
const GOAL: [u8; 3] = [255, 150, 0];
const WALL: [u8; 3] = [58, 62, 72];

/// The crowd as a PNG file.
pub(super) fn draw(crowd: &Crowd) -> Result<Vec<u8>> {
    let (map, [width, height]) = (crowd.map(), crowd.map().size());
    let scale = LONG_SIDE / width.max(height) as f32;
    let [across, down] = [width, height].map(|side| ((side as f32 * scale).round() as u32).max(1));
    let mut picture = Pixmap::new(across, down).context("cannot make a picture of this size")?;
    let mut fill = |[x, y, length, rows]: [u32; 4], colour: [u8; 3]| {
        // Whole pixels leave no seams between tiles, and no wall too thin to see.
        let [left, top, right, bottom] =
            [x, y, x + length, y + rows].map(|at| (at as f32 * scale).round());
        if let Some(area) = Rect::from_ltrb(left, top, right.max(left + 1.0), bottom.max(top + 1.0))
        {
            picture.fill_rect(area, &paint(colour), Transform::identity(), None);
        }
    };
    fill([0, 0, width, height], GROUND);
    for y in 0..height {
        let (walls, mut x): (Vec<bool>, u32) =
            ((0..width).map(|x| map.get([x, y]).is_wall()).collect(), 0);
        for run in walls.chunk_by(PartialEq::eq) {
            if run[0] {
                fill([x, y, run.len() as u32, 1], WALL);
            }
            x += run.len() as u32;
        }
    }
    let (origin, scale) = (map.bounds().min, scale / map.tile_size());
    for (_, agent) in crowd.agents().by_id() {
        let colour = match agent.status {
            Status::Arrived => [40, 150, 80],
            Status::Unreachable => [215, 55, 50],
            _ => [45, 105, 205],
        };
        let [x, y] = [agent.x - origin[0], agent.y - origin[1]].map(|at| at * scale);
        if let Some(disc) = PathBuilder::from_circle(x, y, (agent.radius * scale).max(LEAST_RADIUS))
        {
            picture.fill_path(
                &disc,
                &paint(colour),
                FillRule::Winding,
                Transform::identity(),
                None,
            );
        }
    }
    let order = crowd.agents().ids().first().and_then(|&id| crowd.order_of(id));
    let goal = if let Some(Order::Follow(field)) = order { crowd.goal(field) } else { None };
    for place in goal.iter().flat_map(|goal| goal.places()) {
        let [x, y] = [0, 1].map(|axis| (place.centre()[axis] - origin[axis]) * scale);
        if let Some(ring) = PathBuilder::from_circle(x, y, 8.0) {
            picture.stroke_path(
                &ring,
                &paint(GOAL),
                &Stroke { width: 3.0, ..Stroke::default() },
                Transform::identity(),
                None,
            );
        }
    }
    Ok(picture.encode_png()?)
}

fn paint([red, green, blue]: [u8; 3]) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, u8::MAX);
    paint
}
