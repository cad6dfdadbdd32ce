//! Reads a `TileMapLayer` as a crowd's map.

use clawfin::crowd::{Tile, TileMap};
use clawfin_host::{Error, Kind, Result};
use godot::classes::TileMapLayer;
use godot::classes::tile_set::TileShape;
use godot::prelude::*;

/// The custom data layer that holds the cost of ground.
const COST: &str = "cost";

/// A layer, and the rules of its tile set.
pub(crate) struct Layer {
    layer: Gd<TileMapLayer>,
    /// The corner of cell (0, 0) and the width of a cell, as the crowd's node sees them.
    origin: Vector2,
    side: f32,
    physics_layers: i32,
    has_costs: bool,
}

pub(crate) fn refusal(message: &str) -> Error {
    Error::new(Kind::BadArgument, message)
}

impl Layer {
    /// `seen_from` is the global transform of the crowd's node.
    pub(crate) fn new(layer: Option<Gd<TileMapLayer>>, seen_from: Transform2D) -> Result<Self> {
        let layer =
            layer.ok_or_else(|| refusal("`tile_map_layer` is not set, or has been freed"))?;
        let set =
            layer.get_tile_set().ok_or_else(|| refusal("`tile_map_layer` has no tile set"))?;
        let (size, to_node) = (
            set.get_tile_size().to_vector2(),
            seen_from.affine_inverse() * layer.get_global_transform(),
        );
        let (across, down) = (to_node.a * size.x, to_node.b * size.y);
        let is_square = across.x > 0.0
            && (across - Vector2::new(down.y, 0.0)).length() + down.x.abs() <= 1e-4 * across.x;
        if !is_square || set.get_tile_shape() != TileShape::SQUARE {
            return Err(refusal(
                "the tiles of `tile_map_layer` must be squares, neither turned nor mirrored against this node",
            ));
        }
        let (physics_layers, has_costs) =
            (set.get_physics_layers_count(), set.get_custom_data_layer_by_name(COST) >= 0);
        Ok(Self { layer, origin: to_node.origin, side: across.x, physics_layers, has_costs })
    }

    /// The cells that a map covers.
    pub(crate) fn cells_of(&self, map: &TileMap) -> Result<Rect2i> {
        let first = (Vector2::from_array(map.bounds().min) - self.origin) / self.side;
        if (first - first.round()).length() > 0.01
            || (map.tile_size() / self.side - 1.0).abs() > 1e-4
        {
            return Err(refusal(
                "the tiles of the crowd's map do not lie on the cells of `tile_map_layer`",
            ));
        }
        Ok(Rect2i::new(
            first.round().to_vector2i(),
            Vector2i::from_array(map.size().map(u32::cast_signed)),
        ))
    }

    /// The box around the cells that have a tile.
    pub(crate) fn used(&self) -> Rect2i {
        self.layer.get_used_rect()
    }

    pub(crate) fn map(&self, cells: Rect2i) -> Result<TileMap> {
        let [width, height] = cells.size.to_array().map(|side| side.max(0).cast_unsigned());
        if width == 0 || height == 0 {
            return Err(refusal(
                "`tile_map_layer` has no tiles, so `map_rect` must say how large the map is",
            ));
        }
        let corner = self.origin + cells.position.to_vector2() * self.side;
        let mut map = TileMap::new(width, height)?.placed(corner.to_array(), self.side)?;
        for cell in self.layer.get_used_cells().iter_shared() {
            if let Some(at) = within(cells, cell) {
                map.set(at, self.tile(cell)?)?;
            }
        }
        Ok(map)
    }

    pub(crate) fn tile(&self, cell: Vector2i) -> Result<Tile> {
        let Some(data) = self.layer.get_cell_tile_data(cell) else { return Ok(Tile::OPEN) };
        if (0..self.physics_layers).any(|layer| data.get_collision_polygons_count(layer) > 0) {
            return Ok(Tile::WALL);
        }
        let cost = if self.has_costs { data.get_custom_data(COST) } else { 0.to_variant() };
        match cost.try_to::<u8>() {
            Ok(0) if self.physics_layers == 0 => Ok(Tile::WALL),
            Ok(cost) => Ok(Tile::with_cost(cost.max(1))),
            Err(_) => Err(refusal(&format!(
                "the `cost` of the tile at {cell} is {cost}, but must be an integer from 0 to 255"
            ))),
        }
    }
}

/// A cell's column and row on a map of these cells.
pub(crate) fn within(cells: Rect2i, cell: Vector2i) -> Option<[u32; 2]> {
    let along = |axis: usize| {
        let at = i64::from(cell.to_array()[axis]) - i64::from(cells.position.to_array()[axis]);
        (0..cells.size.to_array()[axis].into()).contains(&at).then_some(at as u32)
    };
    Some([along(0)?, along(1)?])
}
