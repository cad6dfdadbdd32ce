//! Draws a crowd's agents as the instances of a `MultiMesh`.

use crate::threads::Shared;
use clawfin::crowd::Crowd;
use clawfin::threads::{STREAM_GRAIN, Threads};
use clawfin_host::{Pool, Result};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, MultiMesh};
use godot::obj::IndexEnum;
use godot::prelude::*;

/// Two rows of a transform, and a colour.
const FLOATS: usize = 12;

/// How agents look.
pub(crate) struct Style<'a> {
    /// How far they are from their last places to their present ones.
    pub(crate) fraction: f32,
    pub(crate) scale: f32,
    pub(crate) turns: bool,
    pub(crate) team_colours: &'a [Color],
}

pub(crate) struct Instances {
    pub(crate) mesh: Gd<MultiMesh>,
    buffer: PackedFloat32Array,
}

impl Instances {
    /// Each is a square from -1 to 1.
    pub(crate) fn new() -> Self {
        let uvs = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].map(Vector2::from_array);
        let corners = uvs.map(|uv| uv * 2.0 - Vector2::ONE);
        let (mut arrays, mut square, mut mesh) =
            (VarArray::new(), ArrayMesh::new_gd(), MultiMesh::new_gd());
        arrays.resize(ArrayType::MAX.to_index(), &Variant::nil());
        arrays.set(ArrayType::VERTEX.to_index(), &PackedVector2Array::from(corners).to_variant());
        arrays.set(ArrayType::TEX_UV.to_index(), &PackedVector2Array::from(uvs).to_variant());
        square.add_surface_from_arrays(PrimitiveType::TRIANGLE_STRIP, &arrays);
        mesh.set_use_colors(true);
        mesh.set_mesh(&square);
        Self { mesh, buffer: PackedFloat32Array::new() }
    }

    /// Gives Godot every agent, in one write.
    pub(crate) fn write(&mut self, crowd: &Crowd, style: &Style<'_>) -> Result {
        let (all, room) = (crowd.agents(), self.buffer.len() / FLOATS);
        // Another count makes Godot allocate, so there is some slack.
        if !(room / 2..=room).contains(&all.len()) {
            let room = all.len() + all.len() / 8;
            self.mesh.set_visible_instance_count(0);
            self.mesh.set_instance_count(room as i32);
            self.buffer.resize(room * FLOATS);
        }
        // Otherwise Godot works the box out from every instance.
        let (bounds, margin) =
            (crowd.map().bounds(), style.scale.abs() * 64.0 * crowd.map().tile_size());
        let [corner, size] = [bounds.min, bounds.size()].map(|[x, y]| Vector3::new(x, y, 0.0));
        self.mesh.set_custom_aabb(Aabb::new(corner, size).grow(margin));

        let colour = |team: usize| style.team_colours.get(team).copied().unwrap_or(Color::WHITE);
        let colours: [Color; 32] = std::array::from_fn(colour);
        let instance = |row: usize| {
            let [from_x, from_y] = all.previous[row];
            let x = from_x + (all.x[row] - from_x) * style.fraction;
            let y = from_y + (all.y[row] - from_y) * style.fraction;
            let heading = if style.turns { all.heading[row] } else { [1.0, 0.0] };
            let [cos, sin] = heading.map(|part| part * all.radius[row] * style.scale);
            let Color { r, g, b, a } = colours[usize::from(all.team[row] % 32)];
            [cos, -sin, 0.0, x, sin, cos, 0.0, y, r, g, b, a]
        };
        let instances = &mut self.buffer.as_mut_slice().as_chunks_mut::<FLOATS>().0[..all.len()];
        Shared.run(all.len(), || {
            Threads::for_rows(all.len()).for_each(
                (0..all.len(), instances),
                STREAM_GRAIN,
                |(rows, instances)| {
                    rows.zip(instances).for_each(|(row, place)| *place = instance(row));
                },
            );
        })?;
        if !self.buffer.is_empty() {
            self.mesh.set_buffer(&self.buffer);
        }
        self.mesh.set_visible_instance_count(all.len() as i32);
        Ok(())
    }
}
