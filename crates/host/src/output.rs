//! What a call returns, before a language makes its own values of it.

use crate::argument::{Bytes, Cell, Mask, Vector};
use crate::lists::NearestLists;
use clawfin::crowd::Order;
use clawfin::physics::Part;
use clawfin::settings::{Setting, Value};
use clawfin::spatial::Rect;
use std::borrow::Cow;

/// A call's result, apart from its type.
#[derive(Debug)]
pub enum Output<'a> {
    /// The language's null.
    Nothing,
    /// True or false.
    Flag(bool),
    /// An id or a count.
    Whole(i128),
    /// It has all 64 bits, even in JavaScript.
    Hash(u64),
    /// Any other number.
    Number(f64),
    /// A point or a direction.
    Vector(Vector),
    /// A column and a row.
    Cell(Cell),
    /// A box.
    Rect(Rect),
    /// A name.
    Text(Cow<'a, str>),
    /// A file.
    Bytes(Vec<u8>),
    /// Many numbers of one type.
    Array(Array<'a>),
    /// Values in order.
    List(Vec<Output<'a>>),
    /// Values by name.
    Record(Vec<(Cow<'a, str>, Output<'a>)>),
}

/// The contents of a typed, packed or NumPy array.
#[derive(Debug)]
pub enum Array<'a> {
    /// One number to a row.
    Floats(Cow<'a, [f32]>),
    /// Two numbers to a row.
    Vectors(Cow<'a, [Vector]>),
    /// Ids, keys or tags. Languages take them as signed, so [`NO_KEY`] is −1.
    Ids(Cow<'a, [u64]>),
    /// Two ids to a row.
    Pairs(Vec<[u64; 2]>),
    /// Two to a row, which are −1 for no tile.
    Cells(Vec<[i32; 2]>),
    /// Layers, colours or places in another array.
    Words(Cow<'a, [u32]>),
    /// Small numbers.
    Bytes(Cow<'a, [u8]>),
    /// True or false.
    Flags(Vec<bool>),
}

/// In place of the key of an item that was not found.
pub const NO_KEY: u64 = u64::MAX;

/// A hash of a state.
#[derive(Clone, Copy, Debug)]
pub struct Hash(pub u64);

/// A column of a world or a crowd, as the engine holds it.
#[derive(Debug)]
pub struct Lent<'a, T>(pub &'a [T]);

/// A column that had to be put together.
#[derive(Debug)]
pub struct Column<T>(pub Vec<T>);

impl Column<Vector> {
    pub(crate) fn zipped(xs: &[f32], ys: &[f32]) -> Self {
        Self(xs.iter().zip(ys).map(|(&x, &y)| [x, y]).collect())
    }
}

/// Records that a language gets as one array for each field, and C as an array of structs.
#[derive(Debug)]
pub struct Columns<R>(pub Vec<R>);

impl<R> Default for Columns<R> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<R> FromIterator<R> for Columns<R> {
    fn from_iter<I: IntoIterator<Item = R>>(rows: I) -> Self {
        Self(rows.into_iter().collect())
    }
}

/// A record that can be one of [`Columns`].
pub trait Row: Sized {
    /// Each field's name, and its value in every row.
    fn columns(rows: &[Self]) -> Vec<(&'static str, Array<'static>)>;
}

/// The settings in force, in the form of their options.
#[derive(Debug)]
pub struct Current<T>(pub T);

/// A value that an [`Array`] can hold.
pub trait Element: Clone {
    /// An array of these.
    fn array(values: Cow<'_, [Self]>) -> Array<'_>;
}

macro_rules! elements {
    ($($type:ty => |$values:ident| $array:expr,)*) => {$(
        impl Element for $type {
            fn array($values: Cow<'_, [Self]>) -> Array<'_> {
                $array
            }
        }

        impl From<Vec<$type>> for Output<'_> {
            fn from(values: Vec<$type>) -> Self {
                Self::Array(Element::array(values.into()))
            }
        }
    )*};
}

elements! {
    f32 => |values| Array::Floats(values),
    Vector => |values| Array::Vectors(values),
    u64 => |values| Array::Ids(values),
    [u64; 2] => |values| Array::Pairs(values.into_owned()),
    u32 => |values| Array::Words(values),
    u8 => |values| Array::Bytes(values),
    bool => |values| Array::Flags(values.into_owned()),
    Option<Cell> => |values| Array::Cells(values.iter().map(|&cell| signed(cell)).collect()),
}

/// A tile's column and row, or −1 twice.
pub fn signed(cell: Option<Cell>) -> [i32; 2] {
    cell.map_or([-1; 2], |cell| cell.map(u32::cast_signed))
}

macro_rules! outputs {
    ($($type:ty => |$value:pat_param| $output:expr,)*) => {$(
        impl From<$type> for Output<'_> {
            fn from($value: $type) -> Self {
                $output
            }
        }
    )*};
}

outputs! {
    () => |()| Self::Nothing,
    bool => |flag| Self::Flag(flag),
    u8 => |whole| Self::Whole(whole.into()),
    u32 => |whole| Self::Whole(whole.into()),
    u64 => |whole| Self::Whole(whole.into()),
    usize => |whole| Self::Whole(whole as i128),
    Mask => |mask| mask.0.into(),
    Hash => |hash| Self::Hash(hash.0),
    f32 => |number| Self::Number(number.into()),
    Vector => |vector| Self::Vector(vector),
    Cell => |cell| Self::Cell(cell),
    Rect => |rect| Self::Rect(rect),
    Bytes => |bytes| Self::Bytes(bytes.0),
    &'static str => |text| Self::Text(text.into()),
    [u64; 2] => |pair| Self::List(pair.map(Self::from).into()),
    Part => |part| {
        let corners = Self::List(part.corners().iter().copied().map(Self::Vector).collect());
        Self::record([("corners", corners), ("radius", part.radius().into())])
    },
    Order => |order| match order {
        Order::GoTo(point) => Self::record([("go_to", point.into())]),
        Order::Follow(field) => Self::record([("follow", field.into())]),
        Order::ChaseOrFollow(field) => Self::record([("chase_or_follow", field.into())]),
        Order::Chase => "chase".into(),
        Order::Flee => "flee".into(),
        _ => "hold".into(),
    },
    Value => |value| match value {
        Value::Flag(flag) => Self::Flag(flag),
        Value::Whole(whole) => Self::Whole(whole),
        Value::Number(number) => number.into(),
        Value::Double(number) => Self::Number(number),
        Value::Text(text) => Self::Text(text.into()),
        Value::List(list) => match list[..] {
            [Value::Number(x), Value::Number(y)] => Self::Vector([x, y]),
            _ => Self::List(list.into_iter().map(Self::from).collect()),
        },
        Value::Table(fields) => {
            Self::Record(fields.into_iter().map(|it| (it.name.into(), it.value.into())).collect())
        }
    },
}

impl From<NearestLists> for Output<'_> {
    fn from(NearestLists { starts, keys, distances }: NearestLists) -> Self {
        let starts: Vec<_> = starts.into_iter().map(|start| start as u32).collect();
        Self::record([
            ("starts", starts.into()),
            ("keys", keys.into()),
            ("distances", distances.into()),
        ])
    }
}

impl Output<'_> {
    /// One with these fields.
    pub fn record(fields: impl IntoIterator<Item = (&'static str, Self)>) -> Self {
        Self::Record(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }
}

impl<T: Into<Self>> From<Option<T>> for Output<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nothing, T::into)
    }
}

impl<'a, T: Element> From<Lent<'a, T>> for Array<'a> {
    fn from(column: Lent<'a, T>) -> Self {
        T::array(column.0.into())
    }
}

impl<T: Element + 'static> From<Column<T>> for Array<'_> {
    fn from(column: Column<T>) -> Self {
        T::array(column.0.into())
    }
}

impl<R: Row> From<Columns<R>> for Output<'_> {
    fn from(rows: Columns<R>) -> Self {
        Self::record(R::columns(&rows.0).into_iter().map(|(name, all)| (name, Self::Array(all))))
    }
}

impl<T: Setting> From<Current<T>> for Output<'_> {
    fn from(settings: Current<T>) -> Self {
        settings.0.value().into()
    }
}

/// Records that a language gets one by one, and C as an array of structs.
#[derive(Debug)]
pub struct List<R>(pub Vec<R>);

impl<R> FromIterator<R> for List<R> {
    fn from_iter<I: IntoIterator<Item = R>>(records: I) -> Self {
        Self(records.into_iter().collect())
    }
}

impl<R: Into<Self>> From<List<R>> for Output<'_> {
    fn from(list: List<R>) -> Self {
        Self::List(list.0.into_iter().map(R::into).collect())
    }
}
