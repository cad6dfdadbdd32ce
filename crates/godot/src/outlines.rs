//! Debug drawings as one batch of lines, since Godot would make a draw call of each circle.

use clawfin::spatial::{Drawing, Mark};
use godot::prelude::*;
use std::f32::consts::TAU;

const SIDES: u8 = 12;

/// Two ends for each line, and its colour.
pub(crate) fn lines(drawings: &[Drawing]) -> (Vec<Vector2>, Vec<Color>) {
    let (mut ends, mut colours) = (Vec::new(), Vec::new());
    let mut line = |both: [Vector2; 2], mark: Mark| {
        let [red, green, blue] = mark.colour();
        ends.extend(both);
        colours.push(Color::from_rgba8(red, green, blue, 255));
    };
    for drawing in drawings {
        drawing
            .lines
            .iter()
            .for_each(|it| line([it.from, it.to].map(Vector2::from_array), it.mark));
        for circle in &drawing.circles {
            let rim = |nth: u8| {
                Vector2::from_angle(TAU * f32::from(nth) / f32::from(SIDES)) * circle.radius
            };
            let corner = |nth| Vector2::from_array(circle.centre) + rim(nth);
            (0..SIDES).for_each(|nth| line([nth, nth + 1].map(corner), circle.mark));
        }
    }
    (ends, colours)
}
