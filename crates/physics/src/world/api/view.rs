//! The index that answers a game's queries between steps. It catches up when it is asked for.

use crate::world::geometry::Part;
use crate::world::state::{Mirror, State, Thing};
use clawfin_spatial::{Error, Index, Items, Polygon, Shape};
use std::sync::{Mutex, OnceLock, PoisonError};

/// The mirror is in exactly one of the two places.
#[derive(Debug, Default)]
pub(super) struct View {
    current: OnceLock<Mirror>,
    stale: Mutex<Mirror>,
}

impl View {
    pub(super) fn on(index: Index) -> Self {
        Self { current: OnceLock::new(), stale: Mirror::on(index).into() }
    }

    /// Lends the mirror out, to note changes in.
    pub(super) fn stale(&mut self) -> &mut Mirror {
        let stale = self.stale.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(mirror) = self.current.take() {
            *stale = mirror;
        }
        stale
    }

    pub(super) fn of(&self, state: &State) -> &Index {
        let refreshed = || {
            let mut mirror =
                std::mem::take(&mut *self.stale.lock().unwrap_or_else(PoisonError::into_inner));
            let insert_id = |index: &mut Index, id| {
                state.thing(id).map_or(Ok(()), |thing| insert(index, state, thing))
            };
            clawfin_core::threads::alone(|| {
                mirror.refresh(|index| rebuild(index, state), insert_id)
            });
            mirror
        };
        self.current.get_or_init(refreshed).index()
    }
}

/// The shape of a disc or of a wall that has only that.
pub(super) fn plain_shape(state: &State, thing: Thing) -> Option<Shape> {
    match thing.row() {
        Some(row) => state.parts[row]
            .is_none()
            .then(|| Shape::circle(state.position(row), state.bodies.radii()[row])),
        None => Some(&state.walls[thing.place()])
            .filter(|wall| wall.parts.is_none())
            .map(|wall| wall.shape),
    }
}

/// Adds what a thing is made of. A rounded polygon is its core, and a capsule along each side.
fn add_pieces(state: &State, thing: Thing, shapes: &mut Vec<Shape>, polygons: &mut Vec<Polygon>) {
    if let Some(shape) = plain_shape(state, thing) {
        return shapes.push(shape);
    }
    for part in state.placed_parts(thing).map(|hull| Part::of(&hull)) {
        // Far from the origin, rounding may leave a polygon only its sides.
        let core = Polygon::new(part.corners()).ok();
        polygons.extend(core);
        if core.is_none() || part.radius() > 0.0 {
            shapes.extend(part.shapes());
        }
    }
}

fn insert(index: &mut Index, state: &State, thing: Thing) -> Result<(), Error> {
    let (id, layers) = (state.id_of(thing), state.surface(thing).layers);
    if let Some(shape) = plain_shape(state, thing) {
        return index.insert_in(id, shape, layers);
    }
    let (mut shapes, mut polygons) = (Vec::new(), Vec::new());
    add_pieces(state, thing, &mut shapes, &mut polygons);
    index.insert_compound(id, &shapes, &polygons, layers)
}

fn rebuild(index: &mut Index, state: &State) -> Result<(), Error> {
    let (mut shapes, mut polygons) = (Vec::new(), Vec::new());
    let (mut with_shape, mut with_polygon, mut compounds) = (Vec::new(), Vec::new(), Vec::new());
    for thing in
        (0..state.bodies.len()).map(Thing::body).chain((0..state.walls.len()).map(Thing::wall))
    {
        add_pieces(state, thing, &mut shapes, &mut polygons);
        match [shapes.len() - with_shape.len(), polygons.len() - with_polygon.len()] {
            [1, 0] => with_shape.push(thing),
            [0, 1] => with_polygon.push(thing),
            _ => {
                shapes.truncate(with_shape.len());
                polygons.truncate(with_polygon.len());
                compounds.push(thing);
            }
        }
    }
    let things = with_shape.into_iter().chain(with_polygon);
    let (keys, layers): (Vec<_>, Vec<_>) =
        things.map(|thing| (state.id_of(thing), state.surface(thing).layers)).unzip();
    index.rebuild(Items::shapes(&shapes).and_polygons(&polygons).keys(&keys).layers(&layers))?;
    compounds.into_iter().try_for_each(|thing| insert(index, state, thing))
}
