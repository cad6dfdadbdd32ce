//! A crowd as lines and circles.

use super::simulation::Crowd;
use crate::Error;
use crate::map::TileMap;
use clawfin_spatial::{Drawing, Index, Mark, Rect};
use clawfin_table::Row;
use glam::Vec2;

impl<R: Row> Crowd<R> {
    /// What touches `area`: the edges of the map's walls, each agent with its heading, marked by whether it walks or
    /// stands, and each projectile with its last move. [`Rect::ALL`] shows everything.
    pub fn debug_draw(&self, area: Rect) -> Result<Drawing, Error> {
        // It is refused as any search would be.
        let _ = Index::default().touching(area.into())?;
        let mut drawing = Drawing::default();
        draw_walls(self.map(), area, &mut drawing);
        let all = self.agents();
        for row in 0..all.len() {
            let (centre, radius) = (Vec2::new(all.x[row], all.y[row]), all.radius[row]);
            if Rect::around(centre, [radius; 2]).touches(&area) {
                drawing.circle(
                    centre,
                    radius,
                    if all.velocity[row] == [0.0; 2] { Mark::Asleep } else { Mark::Awake },
                );
                drawing.line(centre, centre + Vec2::from(all.heading[row]) * radius, Mark::Heading);
            }
        }
        for (_, shot) in self.projectiles().iter() {
            if Rect::around(shot.position, [shot.radius; 2]).touches(&area) {
                drawing.circle(shot.position, shot.radius, Mark::Projectile);
                drawing.line(shot.previous, shot.position, Mark::Projectile);
            }
        }
        Ok(drawing)
    }
}

/// Each side of an open tile that a wall is on.
fn draw_walls(map: &TileMap, area: Rect, drawing: &mut Drawing) {
    let (bounds, size) = (map.bounds(), map.size());
    let tiles = |axis: usize| {
        let tile = |at: f32| ((at - bounds.min[axis]) / map.tile_size()) as u32;
        tile(area.min[axis])..size[axis].min(tile(area.max[axis]).saturating_add(1))
    };
    let all = tiles(1).flat_map(|y| tiles(0).map(move |x| [x, y]));
    for [x, y] in all.filter(|&tile| !map.get(tile).is_wall() && map.bounds_of(tile).touches(&area))
    {
        let Rect { min, max } = map.bounds_of([x, y]);
        let sides = [
            ([x.wrapping_sub(1), y], min, [min[0], max[1]]),
            ([x + 1, y], [max[0], min[1]], max),
            ([x, y.wrapping_sub(1)], min, [max[0], min[1]]),
            ([x, y + 1], [min[0], max[1]], max),
        ];
        for (_, from, to) in sides.into_iter().filter(|&(beyond, ..)| map.get(beyond).is_wall()) {
            drawing.line(from, to, Mark::Wall);
        }
    }
}
