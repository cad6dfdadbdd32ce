//! What a game does to a world between steps.

use super::World;
use crate::arguments::{
    self, Number, ShapeList, ShapeTable, Vector, id, mask, named, number, point, shape, shapes,
    vector,
};
use crate::thrown::Result;
use clawfin::physics::{Blueprint, Joint};
use clawfin_host::origin::Precise;
use clawfin_host::table;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Blueprint")]
    pub type BlueprintTable;
    #[wasm_bindgen(typescript_type = "Hinge")]
    pub type Hinge;
    #[wasm_bindgen(typescript_type = "Cable")]
    pub type Cable;
}

impl World {
    fn spawn(&self, form: Blueprint, given: Option<BlueprintTable>) -> Result<f64> {
        let thing = table::blueprint(form, &arguments::settings("blueprint", given.as_deref())?)?;
        Ok(self.0.borrow_mut().spawn(thing)? as f64)
    }

    fn spawn_joint(&self, first: &Number, second: &Number, joint: Joint) -> Result<f64> {
        Ok(self.0.borrow_mut().spawn_joint(id("first", first)?, id("second", second)?, joint)?
            as f64)
    }
}

#[wasm_bindgen]
impl World {
    /// Adds a solid disc, and returns its id.
    #[wasm_bindgen(js_name = spawnDisc)]
    pub fn spawn_disc(
        &self,
        centre: &Vector,
        radius: &Number,
        blueprint: Option<BlueprintTable>,
    ) -> Result<f64> {
        let (centre, radius) = (point("centre", centre)?, number("radius", radius)?);
        self.spawn(Blueprint::disc(Precise::place(centre, radius)?, radius), blueprint)
    }

    /// Adds one rigid body of up to 256 capsules, where they are given, and returns its id.
    #[wasm_bindgen(js_name = spawnArm)]
    pub fn spawn_arm(
        &self,
        capsules: &ShapeList,
        blueprint: Option<BlueprintTable>,
    ) -> Result<f64> {
        let capsules = shapes("capsules", capsules)?;
        let capsules =
            capsules.iter().map(Precise::rounded).collect::<clawfin_host::Result<Vec<_>>>()?;
        self.spawn(Blueprint::arm(capsules), blueprint)
    }

    /// Adds any shape, which never moves, and returns its id.
    #[wasm_bindgen(js_name = spawnWall)]
    pub fn spawn_wall(&self, wall: &ShapeTable, blueprint: Option<BlueprintTable>) -> Result<f64> {
        self.spawn(Blueprint::wall(shape("wall", wall)?.rounded()?), blueprint)
    }

    /// Pins two bodies, or a body and a wall, together at a point. It returns the id of the hinge.
    #[wasm_bindgen(js_name = spawnHinge)]
    pub fn spawn_hinge(&self, first: &Number, second: &Number, hinge: &Hinge) -> Result<f64> {
        self.spawn_joint(first, second, named("hinge", hinge, table::hinge)?)
    }

    /// Keeps a point of each thing at most a length apart. It returns the id of the cable.
    #[wasm_bindgen(js_name = spawnCable)]
    pub fn spawn_cable(&self, first: &Number, second: &Number, cable: &Cable) -> Result<f64> {
        self.spawn_joint(first, second, named("cable", cable, table::cable)?)
    }

    /// Drives a hinge toward `speed`, in radians a second, with no more than `maxTorque`.
    #[wasm_bindgen(js_name = setMotor)]
    pub fn set_motor(
        &self,
        hinge: &Number,
        speed: &Number,
        #[wasm_bindgen(js_name = maxTorque)] max_torque: &Number,
    ) -> Result {
        Ok(self.0.borrow_mut().set_motor(
            id("hinge", hinge)?,
            number("speed", speed)?,
            number("maxTorque", max_torque)?,
        )?)
    }

    /// Pays a cable out at `speed`, or winds it in if that is negative.
    #[wasm_bindgen(js_name = setWinch)]
    pub fn set_winch(&self, cable: &Number, speed: &Number) -> Result {
        Ok(self.0.borrow_mut().set_winch(id("cable", cable)?, number("speed", speed)?)?)
    }

    /// Removes a body or a wall, with its joints, or one joint.
    pub fn despawn(&self, thing: &Number) -> Result {
        Ok(self.0.borrow_mut().despawn(id("thing", thing)?)?)
    }

    /// Puts a body somewhere else at once, through any walls.
    #[wasm_bindgen(js_name = setPosition)]
    pub fn set_position(&self, body: &Number, position: &Vector) -> Result {
        let (position, body) = (point("position", position)?, id("body", body)?);
        let radius = self.0.borrow().bodies().get(body).map_or(0.0, |own| own.radius);
        Ok(self.0.borrow_mut().set_position(body, Precise::place(position, radius)?)?)
    }

    /// Turns a body at once, to radians from +x toward +y.
    #[wasm_bindgen(js_name = setAngle)]
    pub fn set_angle(&self, body: &Number, angle: &Number) -> Result {
        Ok(self.0.borrow_mut().set_angle(id("body", body)?, number("angle", angle)?)?)
    }

    /// Resizes a disc.
    #[wasm_bindgen(js_name = setRadius)]
    pub fn set_radius(&self, disc: &Number, radius: &Number) -> Result {
        Ok(self.0.borrow_mut().set_radius(id("disc", disc)?, number("radius", radius)?)?)
    }

    /// In units a second.
    #[wasm_bindgen(js_name = setVelocity)]
    pub fn set_velocity(&self, body: &Number, velocity: &Vector) -> Result {
        let velocity = vector("velocity", velocity)?;
        Ok(self.0.borrow_mut().set_velocity(id("body", body)?, velocity)?)
    }

    /// In radians a second.
    #[wasm_bindgen(js_name = setSpin)]
    pub fn set_spin(&self, body: &Number, spin: &Number) -> Result {
        Ok(self.0.borrow_mut().set_spin(id("body", body)?, number("spin", spin)?)?)
    }

    /// Puts a body in other layers, and says which it meets.
    #[wasm_bindgen(js_name = setLayers)]
    pub fn set_layers(&self, body: &Number, layers: &Number, meets: &Number) -> Result {
        Ok(self.0.borrow_mut().set_layers(
            id("body", body)?,
            mask("layers", layers)?,
            mask("meets", meets)?,
        )?)
    }

    /// Pushes on a body's centre of mass throughout the next step.
    #[wasm_bindgen(js_name = applyForce)]
    pub fn apply_force(&self, body: &Number, force: &Vector) -> Result {
        let force = vector("force", force)?;
        Ok(self.0.borrow_mut().apply_force(id("body", body)?, force)?)
    }

    /// Twists a body throughout the next step.
    #[wasm_bindgen(js_name = applyTorque)]
    pub fn apply_torque(&self, body: &Number, torque: &Number) -> Result {
        Ok(self.0.borrow_mut().apply_torque(id("body", body)?, number("torque", torque)?)?)
    }

    /// Kicks a body's centre of mass at once.
    #[wasm_bindgen(js_name = applyImpulse)]
    pub fn apply_impulse(&self, body: &Number, impulse: &Vector) -> Result {
        let impulse = vector("impulse", impulse)?;
        Ok(self.0.borrow_mut().apply_impulse(id("body", body)?, impulse)?)
    }

    /// Kicks a body at a point in the world, which also spins it.
    #[wasm_bindgen(js_name = applyImpulseAt)]
    pub fn apply_impulse_at(&self, body: &Number, impulse: &Vector, at: &Vector) -> Result {
        let impulse = vector("impulse", impulse)?;
        let at = vector("at", at)?;
        Ok(self.0.borrow_mut().apply_impulse_at(id("body", body)?, impulse, at)?)
    }
}
