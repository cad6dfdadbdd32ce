//! Destinations and routes in a file.

use super::destination::{Destination, Place};
use super::destinations::Navigation;
use super::route::Route;
use super::router::{Router, Search};
use crate::Error;
use crate::field::{FlowField, Goal, read_goal, read_job, write_goal, write_job};
use crate::limits::{HUGE, MAX_RADIUS};
use crate::map::{MapReader, MapWriter};
use clawfin_core::{check, check_vector};
use clawfin_store::file::{BadFile, Reader, Writer, require};
use glam::Vec2;

impl Navigation {
    pub(crate) fn write(&self, maps: &mut MapWriter<'_>, file: &mut Writer) {
        file.put(self.goals.len() as u64);
        self.goals.iter().for_each(|(&id, goal)| write_goal(goal, file.put(id)));
        file.put(self.destinations.len() as u64);
        for each in &self.destinations {
            let Some(each) = each else {
                file.put(b'-');
                continue;
            };
            match each.place {
                Place::Field(id) => file.put(b'f').put(id),
                Place::Point(bits) => file.put(b'p').put(bits),
            };
            file.put(each.size).put(each.has_moved).put(each.field.is_some());
            each.field.iter().for_each(|field| field.write(maps, file));
        }
        self.router.write(maps, file);
    }

    pub(crate) fn read(maps: &mut MapReader, file: &mut Reader<'_>) -> Result<Self, Error> {
        let mut all = Self::default();
        for _ in 0..file.count()? {
            all.goals.insert(file.get()?, read_goal(file)?);
        }
        for number in 1..=file.count()? as u32 {
            let each = all.read_destination(maps, file)?;
            let is_new = match &each {
                Some(each) => all.numbers.insert((each.place, each.size), number).is_none(),
                None => all.vacant.insert(number),
            };
            require(is_new, "a destination comes twice")?;
            all.destinations.push(each);
        }
        Ok(Self { router: Router::read(maps, file)?, ..all })
    }

    fn read_destination(
        &self,
        maps: &mut MapReader,
        file: &mut Reader<'_>,
    ) -> Result<Option<Destination>, Error> {
        let (place, goal) = match file.get()? {
            b'-' => return Ok(None),
            b'f' => {
                let id = file.get()?;
                (Place::Field(id), self.goals.get(&id).ok_or(Error::UnknownField(id))?.clone())
            }
            b'p' => {
                let point = read_point(file)?;
                (Place::point(point.into()), Goal::point(point))
            }
            _ => return Err(BadFile::damaged("a destination has no known kind").into()),
        };
        let (size, has_moved) = (read_size(file)?, file.get()?);
        let field =
            file.get::<bool>()?.then(|| FlowField::read(goal, size, maps, file)).transpose()?;
        require(field.is_some() || place.as_point().is_some(), "a field is missing")?;
        Ok(Some(Destination { has_moved, ..Destination::new(place, size, field) }))
    }
}

impl Router {
    fn write(&self, maps: &mut MapWriter<'_>, file: &mut Writer) {
        file.put(self.turn).list(&self.routes, |file, (&id, route)| {
            file.put(id).list(&route.ends, |file, &(end, rest)| file.put(end.to_array()).put(rest));
            file.put(route.point.to_array()).put(route.reaches_point).put(route.map).put(route.need)
        });
        file.list(&self.searches, |file, search| {
            write_job(Some(&search.job), maps, file.put(search.job.plan.size));
            file.list(&search.agents, |file, &id| file.put(id)).put(search.attempt)
        });
    }

    fn read(maps: &mut MapReader, file: &mut Reader<'_>) -> Result<Self, Error> {
        let mut router = Self { turn: file.get()?, ..Self::default() };
        for _ in 0..file.count()? {
            let id = file.get()?;
            let ends = file.list(|file| {
                Ok((read_point(file)?, check("length", file.get()?, 0.0..=f32::MAX)?))
            })?;
            let (point, reaches_point) = (read_point(file)?, file.get()?);
            router.routes.insert(
                id,
                Route { ends, point, reaches_point, map: file.get()?, need: file.get()? },
            );
        }
        for _ in 0..file.count()? {
            let job = read_job(read_size(file)?, maps, file)?
                .ok_or_else(|| BadFile::damaged("a search has no job"))?;
            router.searches.push(Search {
                job,
                agents: file.list(Reader::get)?,
                attempt: file.get()?,
            });
        }
        Ok(router)
    }
}

fn read_point(file: &mut Reader<'_>) -> Result<Vec2, BadFile> {
    Ok(check_vector("point", file.get()?, HUGE)?.into())
}

fn read_size(file: &mut Reader<'_>) -> Result<u32, BadFile> {
    Ok(check("size", file.get()?, 1..=2 * MAX_RADIUS as u32)?)
}
