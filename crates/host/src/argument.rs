//! Reads the arguments of a call from any language whose values have no fixed types.

use crate::origin::{Point, Precise};
use crate::{Error, Result, table};
use clawfin::crowd::{Goal, Order};
use clawfin::physics::Part;
use clawfin::settings::{Setting, Value};
use clawfin::spatial::Rect;
use clawfin::{BadValue, check};

/// An id, a key or a tag.
pub type Id = u64;
/// x and y.
pub type Vector = [f32; 2];
/// A tile's column and row.
pub type Cell = [u32; 2];
/// The layers that a query finds, or `None` for all.
pub type Filter = Option<Mask>;

/// Layers or teams, one a bit.
#[derive(Clone, Copy, Debug)]
pub struct Mask(pub u32);

impl From<u32> for Mask {
    fn from(bits: u32) -> Self {
        Self(bits)
    }
}

impl From<Mask> for u32 {
    fn from(mask: Mask) -> Self {
        mask.0
    }
}

/// A file.
#[derive(Debug)]
pub struct Bytes(pub Vec<u8>);

/// The costs of a map's tiles, row by row.
#[derive(Debug)]
pub struct Tiles {
    /// 0 is a wall.
    pub costs: Vec<u8>,
    /// The length of a row, if the language's array says so.
    pub width: Option<usize>,
}

/// One value of a language. Each method names it `name` if it is of the wrong type.
pub trait Given {
    /// A refusal, or whatever the caller's own code threw.
    type Error: From<Error>;

    /// Anything small, with all the digits of its numbers.
    fn value(&self, name: &str) -> Result<Value, Self::Error>;
    /// An array of points.
    fn points(&self, name: &str) -> Result<Vec<Point>, Self::Error>;
    /// An array of whole numbers.
    fn wholes(&self, name: &str) -> Result<Vec<i64>, Self::Error>;
    /// The same, or rows of them, and then the length of a row.
    fn grid(&self, name: &str) -> Result<(Vec<i64>, Option<usize>), Self::Error> {
        Ok((self.wholes(name)?, None))
    }
    /// A file.
    fn bytes(&self, name: &str) -> Result<Vec<u8>, Self::Error>;
}

/// The type of a call's parameter.
pub trait Argument: Sized {
    /// Checks and converts what was given for the parameter called `name`.
    fn read<G: Given + ?Sized>(name: &str, given: &G) -> Result<Self, G::Error>;
}

/// An argument that is small enough to go through a [`Value`].
pub trait Parse: Sized {
    /// Whoever knows the value's name adds that to a refusal.
    fn parse(value: &Value) -> Result<Self>;
}

impl<T: Parse> Argument for T {
    fn read<G: Given + ?Sized>(name: &str, given: &G) -> Result<Self, G::Error> {
        Ok(T::parse(&given.value(name)?).map_err(|error| error.within(name))?)
    }
}

macro_rules! parse {
    ($($type:ty => |$value:ident| $read:expr,)*) => {$(
        impl Parse for $type {
            fn parse($value: &Value) -> Result<Self> {
                Ok($read)
            }
        }
    )*};
}

parse! {
    u8 => |value| table::whole(value, u8::MAX.into())? as u8,
    u32 => |value| table::whole(value, u32::MAX.into())? as u32,
    // Arrays of ids and tags are signed.
    u64 => |value| table::whole(value, i64::MAX as u64)?,
    usize => |value| table::whole(value, usize::MAX as u64)? as usize,
    f32 => |value| table::number(value)?,
    bool => |value| table::flag(value)?,
    Mask => |value| Mask(table::mask(value)?),
    Vector => |value| table::vector(value)?,
    Point => |value| table::point(value)?,
    Precise => |value| table::shape(value)?,
    Part => |value| table::part(value)?,
    Goal => |value| table::goal(value)?,
    Order => |value| table::order(value)?,
    Rect => |value| table::rect(value)?,
    Vec<Precise> => |value| each(value)?,
    Vec<Part> => |value| each(value)?,
    Cell => |value| {
        let mut cell = [0; 2];
        cell.set(value, &(0..=u32::MAX)).map(|()| cell)?
    },
}

fn each<T: Parse>(value: &Value) -> Result<Vec<T>> {
    let Value::List(list) = value else { return Err(value.refuse("a list").into()) };
    let one = |(nth, entry)| T::parse(entry).map_err(|error| error.within(&format!("[{nth}]")));
    list.iter().enumerate().map(one).collect()
}

impl Argument for Vec<Point> {
    fn read<G: Given + ?Sized>(name: &str, given: &G) -> Result<Self, G::Error> {
        given.points(name)
    }
}

impl Argument for Vec<Vector> {
    fn read<G: Given + ?Sized>(name: &str, given: &G) -> Result<Self, G::Error> {
        let all = given.points(name)?;
        if let Some(nth) = all.iter().position(|point| point[0].is_nan() || point[1].is_nan()) {
            return Err(Error::from(BadValue::new(
                &format!("{name}[{nth}]"),
                all[nth],
                "two numbers",
            ))
            .into());
        }
        Ok(all.iter().map(|point| point.map(|part| part as f32)).collect())
    }
}

impl Argument for Vec<Id> {
    fn read<G: Given + ?Sized>(name: &str, given: &G) -> Result<Self, G::Error> {
        Ok(within(name, given.wholes(name)?, [0, i64::MAX], |id| id as u64)?)
    }
}

impl Argument for Vec<Mask> {
    fn read<G: Given + ?Sized>(name: &str, given: &G) -> Result<Self, G::Error> {
        let limits = [i32::MIN.into(), u32::MAX.into()];
        Ok(within(name, given.wholes(name)?, limits, |bits| Mask(bits as u32))?)
    }
}

impl Argument for Tiles {
    fn read<G: Given + ?Sized>(name: &str, given: &G) -> Result<Self, G::Error> {
        let (costs, width) = given.grid(name)?;
        Ok(Self { costs: within(name, costs, [0, 255], |cost| cost as u8)?, width })
    }
}

impl Argument for Bytes {
    fn read<G: Given + ?Sized>(name: &str, given: &G) -> Result<Self, G::Error> {
        given.bytes(name).map(Self)
    }
}

fn within<T>(
    name: &str,
    all: Vec<i64>,
    [min, max]: [i64; 2],
    convert: impl Fn(i64) -> T,
) -> Result<Vec<T>> {
    if let Some(nth) = all.iter().position(|whole| !(min..=max).contains(whole)) {
        check(&format!("{name}[{nth}]"), all[nth], min..=max)?;
    }
    Ok(all.into_iter().map(convert).collect())
}

/// Refuses an array that has another length than those beside it.
pub fn check_len(name: &str, len: usize, expected: usize) -> Result {
    match len == expected {
        true => Ok(()),
        false => {
            Err(BadValue::new(name, format_args!("{len} long"), format!("{expected} long")).into())
        }
    }
}

/// A type whose fields a caller may set by name.
pub trait Options: Sized {
    /// Sets those that a table names.
    fn configure(self, table: &Value) -> Result<Self>;
}

/// The options that a caller has given. The rest stay as they were.
pub struct Changes<T>(Box<dyn Fn(T) -> Result<T>>);

impl<T> Changes<T> {
    /// Those that `change` makes.
    pub fn new(change: impl Fn(T) -> Result<T> + 'static) -> Self {
        Self(Box::new(change))
    }

    /// Makes them to `thing`.
    pub fn apply(&self, thing: T) -> Result<T> {
        self.0(thing)
    }
}

impl<T: 'static> Default for Changes<T> {
    fn default() -> Self {
        Self::new(Ok)
    }
}

impl<T: Options> Parse for Changes<T> {
    fn parse(value: &Value) -> Result<Self> {
        let Value::Table(_) = value else { return Err(value.refuse("options by name").into()) };
        let table = value.clone();
        Ok(Self::new(move |thing: T| thing.configure(&table)))
    }
}
