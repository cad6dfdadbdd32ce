//! Draws the whole ocean.

use anyhow::{Context, Result};
use clawfin::fish::Ocean;
use tiny_skia::{Color, FillRule, Paint, PathBuilder, Pixmap, Rect, Transform};

const LONG_SIDE: f32 = 1600.0;
const SHORT_SIDE_AT_LEAST: f32 = 16.0;
/// In pixels. Smaller fish are drawn this large, or they would not show.
const LEAST_RADIUS: f32 = 0.6;

const WATER: [u8; 4] = [8, 28, 48, 255];
const ZONES: [[u8; 4]; 4] =
    [[18, 62, 86, 255], [11, 40, 66, 255], [5, 18, 38, 255], [26, 30, 64, 255]];
const PLAYER: [u8; 4] = [255; 4];
/// Colours by radius, as a multiple of the reference radius. Giants let the water show through.
const SIZES: [(f32, [u8; 4]); 4] = [
    (0.7, [90, 200, 210, 255]),
    (1.25, [240, 215, 110, 255]),
    (2.5, [245, 140, 70, 255]),
    (f32::INFINITY, [255, 70, 90, 190]),
];

/// The ocean as a PNG file.
pub(super) fn draw(ocean: &Ocean) -> Result<Vec<u8>> {
    let (bounds, fish) = (ocean.settings().bounds, ocean.fish());
    let scale = LONG_SIDE / bounds.size()[0].max(bounds.size()[1]).max(1e-6);
    let size = bounds.size().map(|side| (side * scale).round().max(SHORT_SIDE_AT_LEAST));
    let mut picture = Pixmap::new(size[0] as u32, size[1] as u32)
        .context("cannot make a picture of this size")?;
    picture.fill(colour(WATER));
    let pixel = |place: [f32; 2]| {
        [0, 1].map(|axis| (place[axis] - bounds.centre()[axis]) * scale + size[axis] / 2.0)
    };
    let mut paint = Paint::default();
    for (zone, &water) in ocean.settings().rules.zones.iter().zip(ZONES.iter().cycle()) {
        let ([left, top], [right, bottom]) =
            (pixel(zone.within(bounds).min), pixel(zone.within(bounds).max));
        paint.set_color(colour(water));
        if let Some(area) = Rect::from_ltrb(left, top, right, bottom) {
            picture.fill_rect(area, &paint, Transform::identity(), None);
        }
    }

    // Large fish go behind small ones, and ids settle the rest, so every backend draws one picture.
    let mut rows: Vec<usize> = (0..fish.len()).collect();
    rows.sort_unstable_by(|&a, &b| {
        fish.radii()[b].total_cmp(&fish.radii()[a]).then(fish.ids()[a].cmp(&fish.ids()[b]))
    });
    for fish in rows.into_iter().filter_map(|row| fish.at(row)) {
        let relative = fish.radius / ocean.settings().rules.reference_radius;
        let by_size = SIZES.iter().find(|(below, _)| relative < *below).unwrap_or(&SIZES[0]).1;
        paint.set_color(colour(if ocean.player_of(fish.id).is_some() { PLAYER } else { by_size }));
        let [x, y] = pixel(fish.position);
        if let Some(disc) = PathBuilder::from_circle(
            x,
            y,
            (fish.radius * scale).clamp(LEAST_RADIUS, 4.0 * LONG_SIDE),
        ) {
            picture.fill_path(&disc, &paint, FillRule::Winding, Transform::identity(), None);
        }
    }
    Ok(picture.encode_png()?)
}

fn colour([red, green, blue, alpha]: [u8; 4]) -> Color {
    Color::from_rgba8(red, green, blue, alpha)
}
