//! The node that runs and draws a crowd.
#![allow(unreachable_pub, reason = "the `godot` crate makes public accessors for properties")]

use crate::calls::{ClawfinCrowd, ClawfinWorld};
use crate::given::{Options, read};
use crate::instances::{Instances, Style};
use crate::outputs::variant;
use crate::threads::Shared;
use crate::tiles::{Layer, refusal, within};
use crate::{outlines, report};
use clawfin::check;
use clawfin::crowd::{Agent, Crowd, Settings};
use clawfin::physics::Blueprint;
use clawfin::spatial::{Drawing, Rect};
use clawfin_host::Result;
use clawfin_host::argument::Changes;
use clawfin_host::calls::{crowd, world};
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::notify::CanvasItemNotification;
use godot::classes::{Engine, IMultiMeshInstance2D, MultiMeshInstance2D, TileMapLayer};
use godot::global::Error;
use godot::prelude::*;

/// Past this, a game that is sped up slows down, and its ticks stay as long as they were.
const MAX_TICKS_A_FRAME: u32 = 16;

/// Walks a crowd over the tiles of a `TileMapLayer`, and draws each agent with this node's texture.
///
/// In physics frames, it takes the ticks of its `crowd` that are due, and emits `ticked` after each. Positions are in this node's own
/// coordinates. A tile is a wall if it has a collision polygon. If the tile set has no physics layer, so is any tile with no cost.
/// Costs come from an integer custom data layer called "cost", and agents avoid ground the more it costs.
#[derive(GodotClass)]
#[class(init, base = MultiMeshInstance2D)]
struct ClawfinCrowd2D {
    /// Where the walls come from. Its tiles must be square.
    #[export]
    #[var(get)]
    tile_map_layer: Option<Gd<TileMapLayer>>,
    /// The cells that the map covers. All around them is wall. If it is empty, it is the box around the layer's tiles.
    #[export]
    map_rect: Rect2i,
    /// Whether it takes ticks. Turn it off to pause the crowd, or to call its `step` yourself.
    #[export]
    #[init(val = true)]
    running: bool,
    /// How many ticks a new crowd takes in a second of game time, whatever the project's own rate.
    #[export(range = (1.0, 240.0, or_greater))]
    #[init(val = 60)]
    ticks_per_second: i64,
    /// How many tiles of fields and routes a tick of a new crowd may work out. With more, agents learn sooner of a new goal or an open door.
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
    /// If you set one, the crowd pushes its bodies and is blocked by them, and each tick steps it too. The node
    /// gives it the walls of the map, and the crowd's `step_seconds`.
    #[var]
    world: Option<Gd<ClawfinWorld>>,

    /// The seconds since the last tick, as of the last physics frame.
    owed: f64,
    /// The world that was last given walls, and the hash of their map.
    walled: Option<(InstanceId, u64)>,
    instances: Option<Instances>,
    has_outlines: bool,
    base: Base<MultiMeshInstance2D>,
}

#[godot_api]
impl ClawfinCrowd2D {
    /// Emitted after each tick, with all of its events, as `ClawfinCrowd.events` gives them.
    #[signal]
    fn ticked(events: VarDictionary);

    /// The layer, unless it has been freed.
    #[func]
    fn get_tile_map_layer(&self) -> Option<Gd<TileMapLayer>> {
        self.tile_map_layer.as_ref().filter(|layer| layer.is_instance_valid()).cloned()
    }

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
            let (mut crowd, layer) = (self.own()?, self.layer()?);
            let crowd = &mut crowd.bind_mut().inner;
            let cells = layer.cells_of(crowd.map())?;
            let outside = || {
                refusal(&format!(
                    "the cell {cell} is outside the map, which is {cells}; set `map_rect`"
                ))
            };
            Ok(crowd.set_tile(within(cells, cell).ok_or_else(outside)?, layer.tile(cell)?)?)
        })
    }

    /// Reads every cell of the map again, which undoes any `set_tile` of the crowd's. The map keeps its size.
    #[func]
    fn sync_cells(&mut self) -> Error {
        report::status("ClawfinCrowd2D.sync_cells", || {
            let (mut crowd, layer) = (self.own()?, self.layer()?);
            let crowd = &mut crowd.bind_mut().inner;
            let map = layer.map(layer.cells_of(crowd.map())?)?;
            let [width, height] = map.size();
            let mut all = (0..height).flat_map(|y| (0..width).map(move |x| [x, y]));
            Ok(all.try_for_each(|at| crowd.set_tile(at, map.get(at)))?)
        })
    }

    /// Replaces the crowd with an empty one, on the layer as it is now. Call it when you have made or loaded another level.
    #[func]
    fn reset(&mut self) -> Error {
        report::status("ClawfinCrowd2D.reset", || {
            let (layer, mut settings) = (self.layer()?, Settings::default());
            settings.step_seconds =
                1.0 / check("ticks_per_second", self.ticks_per_second, 1..=10_000)? as f32;
            settings.tiles_per_tick = read("tiles_per_tick", &self.tiles_per_tick)?;
            let map =
                layer.map(if self.map_rect.has_area() { self.map_rect } else { layer.used() })?;
            self.crowd =
                Some(Gd::from_object(ClawfinCrowd { inner: Crowd::new(map, settings)?.into() }));
            Ok(())
        })
    }
}

impl ClawfinCrowd2D {
    fn own(&self) -> Result<Gd<ClawfinCrowd>> {
        self.crowd.clone().ok_or_else(|| {
            refusal("`crowd` is null: set it, or give the node a `tile_map_layer` and call `reset`")
        })
    }

    fn layer(&self) -> Result<Layer> {
        Layer::new(self.get_tile_map_layer(), self.base().get_global_transform())
    }

    /// `None` unless it is running.
    fn step_seconds(&self) -> Option<f64> {
        self.crowd
            .as_ref()
            .filter(|_| self.running)
            .map(|crowd| crowd.bind().inner.settings().step_seconds.into())
    }

    /// Returns the events.
    fn tick(&mut self) -> Result<Variant> {
        let mut crowd = self.own()?;
        let crowd = &mut crowd.bind_mut().inner;
        if let Some(mut world) = self.world.clone() {
            let walled = Some((world.instance_id(), crowd.map().hash()));
            let world = &mut world.bind_mut().inner;
            if self.walled != walled {
                crowd.map().sync_walls(world, Blueprint::wall)?;
                self.walled = walled;
            }
            let mut settings = *world.settings();
            settings.step_seconds = crowd.settings().step_seconds;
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
    /// A script's own `_ready` or `_process` would take the place of this class's, but notifications reach both.
    fn on_notification(&mut self, what: CanvasItemNotification) {
        match what {
            CanvasItemNotification::POST_ENTER_TREE if self.instances.is_none() => self.start(),
            CanvasItemNotification::INTERNAL_PHYSICS_PROCESS => self.advance(),
            CanvasItemNotification::INTERNAL_PROCESS => self.show_agents(),
            CanvasItemNotification::DRAW => self.show_outlines(),
            _ => {}
        }
    }
}

impl ClawfinCrowd2D {
    /// Just before a script's `_ready`.
    fn start(&mut self) {
        self.base_mut().set_process_internal(true);
        self.base_mut().set_physics_process_internal(true);
        let instances = Instances::new();
        self.base_mut().set_multimesh(&instances.mesh);
        self.instances = Some(instances);
        // The node does its own.
        self.base_mut().set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        // A level that is made by code has no tiles yet.
        let has_area = |layer: Layer| self.map_rect.has_area() || layer.used().has_area();
        let is_wanted =
            self.get_tile_map_layer().is_some_and(|layer| layer.get_tile_set().is_some());
        if self.crowd.is_none() && is_wanted && self.layer().map_or(true, has_area) {
            self.reset();
        }
    }

    fn advance(&mut self) {
        let Some(step) = self.step_seconds() else { return };
        self.owed += self.base().get_physics_process_delta_time();
        // A step has 32 bits, so a frame of the same length may be a hair shorter.
        let due = (self.owed / step + 1e-3).floor();
        self.owed = (self.owed - due * step).max(0.0);
        // A handler may free the node, which nothing may then be borrowing.
        self.run_deferred_gd(move |mut node| {
            for _ in 0..(due as u32).min(MAX_TICKS_A_FRAME) {
                if !node.is_instance_valid() || node.bind().step_seconds().is_none() {
                    break;
                }
                let Ok(events) = report::attempt("ClawfinCrowd2D", || node.bind_mut().tick())
                else {
                    break;
                };
                node.signals().ticked().emit(&events.to::<VarDictionary>());
            }
        });
    }

    fn show_agents(&mut self) {
        let frame = self.base().get_physics_process_delta_time();
        let since_tick =
            self.owed + frame * Engine::singleton().get_physics_interpolation_fraction();
        let step = self.step_seconds().filter(|_| self.interpolate);
        let style = Style {
            fraction: step.map_or(1.0, |step| (since_tick / step).min(1.0) as f32),
            scale: self.sprite_scale,
            turns: self.turn_to_heading,
            team_colours: self.team_colours.as_slice(),
        };
        match (&mut self.instances, &self.crowd) {
            (Some(instances), Some(crowd)) => {
                _ = report::attempt("ClawfinCrowd2D", || {
                    instances.write(&crowd.bind().inner, &style)
                })
            }
            (Some(instances), None) => instances.mesh.set_visible_instance_count(0),
            (None, _) => {}
        }
        if self.debug_draw || self.has_outlines {
            self.base_mut().queue_redraw();
        }
    }

    fn show_outlines(&mut self) {
        self.has_outlines = self.debug_draw && self.crowd.is_some();
        if !self.has_outlines {
            return;
        }
        let drawings = report::attempt("ClawfinCrowd2D", || self.outlines()).unwrap_or_default();
        let (ends, colours) = outlines::lines(&drawings);
        if !colours.is_empty() {
            self.base_mut().draw_multiline_colors(&ends.into(), &colours.into());
        }
    }
}
