//! Goals, jobs and fields in a file. A flow is stored as its plan, and is worked out again when it is read.

use super::flow_field::FlowField;
use super::goal::Goal;
use super::job::Job;
use super::plan::{Plan, Window};
use crate::Error;
use crate::map::{MapReader, MapWriter};
use clawfin_spatial::Shape;
use clawfin_store::file::{BadFile, Reader, Writer, require};

pub(crate) fn write_goal(goal: &Goal, file: &mut Writer) {
    file.list(goal.places(), |file, place| match *place {
        Shape::Circle { centre, radius } => file.put(b'c').put(centre).put(radius),
        Shape::Segment { from, to } => file.put(b's').put(from).put(to),
        Shape::Capsule { from, to, radius } => file.put(b'p').put(from).put(to).put(radius),
        _ => file.put(b'r').put(place.bounds().min).put(place.bounds().max),
    });
}

pub(crate) fn read_goal(file: &mut Reader<'_>) -> Result<Goal, Error> {
    let places = file.list(|file| {
        let (code, first) = (file.get()?, file.get::<[f32; 2]>()?);
        Ok(match code {
            b'c' => Shape::circle(first, file.get()?),
            b's' => Shape::segment(first, file.get::<[f32; 2]>()?),
            b'p' => Shape::capsule(first, file.get::<[f32; 2]>()?, file.get()?),
            b'r' => Shape::rect(first, file.get::<[f32; 2]>()?),
            _ => return Err(BadFile::damaged("a goal has no known shape")),
        })
    })?;
    Goal::nearest_of(places).checked()
}

fn write_plan(plan: Option<&Plan>, maps: &mut MapWriter<'_>, file: &mut Writer) {
    file.put(plan.is_some());
    if let Some(plan) = plan {
        maps.write(&plan.map, file);
        write_goal(&plan.goal, file);
        file.put(plan.window.first).put(plan.window.size).put(plan.reach).put(plan.is_lit);
    }
}

fn read_plan(
    size: u32,
    maps: &mut MapReader,
    file: &mut Reader<'_>,
) -> Result<Option<Plan>, Error> {
    if !file.get::<bool>()? {
        return Ok(None);
    }
    let (map, goal) = (maps.read(file)?, read_goal(file)?);
    let (window, whole) =
        (Window { first: file.get()?, size: file.get()? }, Window::whole(map.frame, size));
    let fits =
        |axis: usize| window.first[axis].saturating_add(window.size[axis]) <= whole.size[axis];
    require(fits(0) && fits(1), "a field is off its map")?;
    Ok(Some(Plan { map, goal, size, window, reach: file.get()?, is_lit: file.get()? }))
}

pub(crate) fn write_job(job: Option<&Job>, maps: &mut MapWriter<'_>, file: &mut Writer) {
    write_plan(job.map(|job| &job.plan), maps, file);
    job.into_iter().for_each(|job| _ = file.put(job.paid));
}

pub(crate) fn read_job(
    size: u32,
    maps: &mut MapReader,
    file: &mut Reader<'_>,
) -> Result<Option<Job>, Error> {
    let Some(mut job) = read_plan(size, maps, file)?.map(Job::new) else { return Ok(None) };
    // Doing its work so far now keeps that out of the next tick.
    require(job.pay(file.get()?).is_none(), "a field is paid for, but not done")?;
    Ok(Some(job))
}

impl FlowField {
    /// All but its goal and its size.
    pub(crate) fn write(&self, maps: &mut MapWriter<'_>, file: &mut Writer) {
        for level in &self.levels {
            write_plan(level.flow.as_ref().map(|flow| &flow.plan), maps, file);
            write_job(level.job.as_ref(), maps, file);
        }
    }

    pub(crate) fn read(
        goal: Goal,
        size: u32,
        maps: &mut MapReader,
        file: &mut Reader<'_>,
    ) -> Result<Self, Error> {
        let mut field = Self::empty(goal, size);
        for level in &mut field.levels {
            level.flow = read_plan(size, maps, file)?.and_then(|plan| Job::new(plan).pay(u32::MAX));
            level.job = read_job(size, maps, file)?;
        }
        Ok(field)
    }
}
