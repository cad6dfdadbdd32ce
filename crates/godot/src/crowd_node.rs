//! The node that runs and draws a crowd.
#![allow(unreachable_pub, reason = "the `godot` crate makes public accessors for properties")]

use crate::calls::{ClawfinCrowd, ClawfinWorld};
use crate::given::{Options, read};
use crate::instances::{Instances, Style};
use crate::outputs::variant;
use crate::report;
use crate::threads::Shared;
use crate::tiles::{Layer, refusal, within};
use clawfin::crowd::{Agent, Crowd, Settings};
use clawfin::spatial::{Drawing, Rect};
use clawfin_host::Result;
use clawfin_host::argument::Changes;
use clawfin_host::calls::{crowd, world};
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{Engine, IMultiMeshInstance2D, MultiMeshInstance2D, TileMapLayer};
use godot::global::Error;
use godot::prelude::*;

/// Walks a crowd over the tiles of a `TileMapLayer`, and draws each agent with this node's texture.
///
/// It takes one tick of its `crowd` in each physics frame, and then emits `ticked`. Positions are in this node's own
/// coordinates. A tile is a wall if it has a collision polygon. If the tile set has no physics layer, so is any tile with no cost.
/// Costs come from an integer custom data layer called "cost", and agents avoid ground the more it costs.
#[derive(GodotClass)]
#[class(init, base = MultiMeshInstance2D)]
struct ClawfinCrowd2D {
    /// Where the walls come from. Its tiles must be square.
    #[export]
    tile_map_layer: Option<Gd<TileMapLayer>>,
    /// The cells that the map covers. All around them is wall. If it is empty, it is the box around the layer's tiles.
    #[export]
    map_rect: Rect2i,
    /// How many tiles of fields and routes a tick may work out. With more, agents learn sooner of a new goal or an open door.
    #[export(range = (256.0, 1048576.0, or_greater))]
    #[init(val = Settings::default().tiles_per_tick.into())]
    tiles_per_tick: i64,

    /// The radius of an agent from `spawn`.
    #[export_group(name = "Agent", prefix = "agent_")]
    #[export(range = (0.1, 100.0, or_greater, or_less, suffix = "px"))]
    #[init(val = 6.0)]
    agent_radius: f32,
    /// How fast it walks. Keep that under half its radius in a tick.
    #[export(range = (0.0, 1000.0, or_greater, suffix = "px/s"))]
    #[init(val = 80.0)]
    agent_speed: f32,
    /// How fast its velocity can change.
    #[export(range = (1.0, 10000.0, or_greater, suffix = "px/s²"))]
    #[init(val = 800.0)]
    agent_acceleration: f32,

    /// The colour that tints the agents of each team, from team 0. The rest are white.
    #[export_group(name = "Drawing")]
    #[export]
    team_colours: PackedColorArray,
    /// The width of an agent's picture, over its diameter.
    #[export(range = (0.1, 4.0, or_greater))]
    #[init(val = 1.0)]
    sprite_scale: f32,
    /// Whether each picture turns, so that its right side leads.
    #[export]
    #[init(val = true)]
    turn_to_heading: bool,
    /// Whether agents glide between ticks. They are then drawn up to one tick late.
    #[export]
    #[init(val = true)]
    interpolate: bool,
    /// Whether to outline the walls, agents and projectiles in view.
    #[export]
    debug_draw: bool,

    /// The crowd, which has every call. It is made when this node is ready, unless you have set one, such as from a file.
    #[var]
    crowd: Option<Gd<ClawfinCrowd>>,
    /// If you set one, the crowd pushes its bodies and is blocked by them, and each tick steps it too.
    #[var]
    world: Option<Gd<ClawfinWorld>>,

    /// Those of the layer that the map covers.
    cells: Rect2i,
    instances: Option<Instances>,
    has_outlines: bool,
    base: Base<MultiMeshInstance2D>,
}

#[godot_api]
impl ClawfinCrowd2D {
    /// Emitted after each tick, with all of its events, as `ClawfinCrowd.events` gives them.
    #[signal]
    fn ticked(events: VarDictionary);

    /// Adds an agent at each position, and returns their ids. `agent` has the keys of `ClawfinCrowd.spawn`, and what it
    /// leaves out of the radius, the speed and the acceleration comes from the inspector.
    #[func]
    fn spawn(
        &mut self,
        positions: PackedVector2Array,
        #[opt(default = Options::default())] agent: Options,
    ) -> PackedInt64Array {
        report::value("ClawfinCrowd2D.spawn", || {
            let usual = Agent::default().radius(self.agent_radius).speed(self.agent_speed);
            let agent = read::<Changes<Agent>>("agent", &agent)?
                .apply(usual.acceleration(self.agent_acceleration))?;
            let (positions, agent) =
                (read("positions", &positions)?, Changes::new(move |_| Ok(agent)));
            Ok(crowd::spawn_many(&mut self.own()?.bind_mut().inner, positions, agent)?.into())
        })
    }

    /// Reads one cell of the layer again. Call it when you have changed that cell.
    #[func]
    fn sync_cell(&mut self, cell: Vector2i) -> Error {
        report::status("ClawfinCrowd2D.sync_cell", || {
            let (mut crowd, tile) =
                (self.own()?, Layer::new(self.tile_map_layer.as_ref())?.tile(cell)?);
            let outside = || {
                refusal(&format!(
                    "the cell {cell} is outside the map, which is {}; set `map_rect`",
                    self.cells
                ))
            };
            Ok(crowd
                .bind_mut()
                .inner
                .set_tile(within(self.cells, cell).ok_or_else(outside)?, tile)?)
        })
    }

    /// Reads every cell of the map again. The map keeps its size.
    #[func]
    fn sync_cells(&mut self) -> Error {
        report::status("ClawfinCrowd2D.sync_cells", || {
            let mut crowd = self.own()?;
            let map = Layer::new(self.tile_map_layer.as_ref())?
                .map(self.cells, self.base().get_global_transform())?;
            let (crowd, [width, height]) = (&mut crowd.bind_mut().inner, map.size());
            if crowd.map().size() != map.size() {
                return Err(refusal("the crowd's map has another size than the layer's"));
            }
            let mut all = (0..height).flat_map(|y| (0..width).map(move |x| [x, y]));
            Ok(all.try_for_each(|at| crowd.set_tile(at, map.get(at)))?)
        })
    }

    /// Replaces the crowd with an empty one, on the layer as it is now. Call it when you have made or loaded another level.
    #[func]
    fn reset(&mut self) -> Error {
        report::status("ClawfinCrowd2D.reset", || {
            let layer = Layer::new(self.tile_map_layer.as_ref())?;
            let cells = self.wanted_cells(&layer);
            let map = layer.map(cells, self.base().get_global_transform())?;
            let inner = Crowd::new(map, self.settings(Settings::default().step_seconds)?)?.into();
            (self.crowd, self.cells) = (Some(Gd::from_object(ClawfinCrowd { inner })), cells);
            Ok(())
        })
    }
}

impl ClawfinCrowd2D {
    fn own(&self) -> Result<Gd<ClawfinCrowd>> {
        self.crowd.clone().ok_or_else(|| refusal("there is no crowd yet: give the node a `tile_map_layer` that has tiles, and call `reset`"))
    }

    fn wanted_cells(&self, layer: &Layer) -> Rect2i {
        if self.map_rect.has_area() { self.map_rect } else { layer.used() }
    }

    fn settings(&self, step_seconds: f32) -> Result<Settings> {
        let mut settings = Settings::default();
        settings.step_seconds = step_seconds;
        settings.tiles_per_tick = read("tiles_per_tick", &self.tiles_per_tick)?;
        Ok(settings)
    }

    /// Returns the events.
    fn tick(&self, seconds: f32) -> Result<Variant> {
        let mut crowd = self.own()?;
        let crowd = &mut crowd.bind_mut().inner;
        crowd.set_settings(self.settings(seconds)?)?;
        if let Some(mut world) = self.world.clone() {
            let world = &mut world.bind_mut().inner;
            let mut settings = *world.settings();
            settings.step_seconds = seconds;
            world.set_settings(settings)?;
            crowd::step_among(crowd, &Shared, world)?;
            world::step(world, &Shared)?;
        } else {
            crowd::step(crowd, &Shared)?;
        }
        Ok(variant(crowd::events(crowd).into()))
    }

    fn outlines(&self) -> Result<Vec<Drawing>> {
        let node = self.base();
        let view =
            node.get_global_transform_with_canvas().affine_inverse() * node.get_viewport_rect();
        let view = Rect::new(view.position.to_array(), view.end().to_array());
        let of_world =
            self.world.as_ref().map(|world| world.bind().inner.debug_draw(view)).transpose()?;
        Ok(of_world.into_iter().chain([self.own()?.bind().inner.debug_draw(view)?]).collect())
    }
}

#[godot_api]
impl IMultiMeshInstance2D for ClawfinCrowd2D {
    fn ready(&mut self) {
        let instances = Instances::new();
        self.base_mut().set_multimesh(&instances.mesh);
        self.instances = Some(instances);
        // The node does its own.
        self.base_mut().set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        // A level that is made by code has no tiles yet.
        if let Ok(layer) = Layer::new(self.tile_map_layer.as_ref()) {
            self.cells = self.wanted_cells(&layer);
        }
        if self.crowd.is_none() && self.cells.has_area() {
            self.reset();
        }
    }

    fn physics_process(&mut self, delta: f64) {
        // A game may stop time, or nearly.
        if self.crowd.is_none() || delta < 1e-4 {
            return;
        }
        if let Ok(events) = report::attempt("ClawfinCrowd2D", || self.tick(delta as f32)) {
            self.signals().ticked().emit(&events.to::<VarDictionary>());
        }
    }

    fn process(&mut self, _delta: f64) {
        let glides = self.interpolate
            && self.base().is_physics_processing()
            && Engine::singleton().get_time_scale() > 0.0;
        let style = Style {
            fraction: if glides {
                Engine::singleton().get_physics_interpolation_fraction() as f32
            } else {
                1.0
            },
            scale: self.sprite_scale,
            turns: self.turn_to_heading,
            team_colours: self.team_colours.as_slice(),
        };
        match (&mut self.instances, &self.crowd) {
            (Some(instances), Some(crowd)) => instances.write(&crowd.bind().inner, &style),
            (Some(instances), None) => instances.mesh.set_visible_instance_count(0),
            (None, _) => {}
        }
        if self.debug_draw || self.has_outlines {
            self.base_mut().queue_redraw();
        }
    }

    fn draw(&mut self) {
        self.has_outlines = self.debug_draw && self.crowd.is_some();
        if !self.has_outlines {
            return;
        }
        let (mut ends, mut colours) = (Vec::new(), Vec::new());
        let mut line = |from: Vector2, to: Vector2, [red, green, blue]: [u8; 3]| {
            ends.extend([from, to]);
            colours.push(Color::from_rgba8(red, green, blue, 255));
        };
        for drawing in report::attempt("ClawfinCrowd2D", || self.outlines()).unwrap_or_default() {
            for it in drawing.lines {
                line(Vector2::from_array(it.from), Vector2::from_array(it.to), it.mark.colour());
            }
            // As lines too, since Godot would make a draw call of each circle.
            const SIDES: u8 = 12;
            let rim = |nth: u8| {
                Vector2::from_angle(std::f32::consts::TAU * f32::from(nth) / f32::from(SIDES))
            };
            for it in drawing.circles {
                let corner = |nth| Vector2::from_array(it.centre) + rim(nth) * it.radius;
                (0..SIDES).for_each(|nth| line(corner(nth), corner(nth + 1), it.mark.colour()));
            }
        }
        if !colours.is_empty() {
            self.base_mut().draw_multiline_colors(&ends.into(), &colours.into());
        }
    }
}
