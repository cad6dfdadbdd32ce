//! The types that a setting can have.

use super::declare::Setting;
use super::value::Value;
use clawfin_core::BadValue;
use std::ops::RangeInclusive;

/// The most entries in a list of settings.
const LONGEST_LIST: usize = 256;

impl Setting for bool {
    type Limits = ();

    fn value(&self) -> Value {
        Value::Flag(*self)
    }

    fn set(&mut self, value: &Value, (): &()) -> Result<(), BadValue> {
        let &Value::Flag(flag) = value else { return Err(value.refuse("true or false")) };
        *self = flag;
        Ok(())
    }
}

impl Setting for f32 {
    type Limits = RangeInclusive<f32>;

    fn value(&self) -> Value {
        Value::Number(*self)
    }

    fn set(&mut self, value: &Value, limits: &Self::Limits) -> Result<(), BadValue> {
        let number = match *value {
            Value::Number(number) => number,
            Value::Whole(whole) => whole as f32,
            _ => f32::NAN,
        };
        if !limits.contains(&number) {
            let (least, most) = (limits.start(), limits.end());
            return Err(value.refuse(format!(
                "a number from {} to {}",
                short(*least),
                short(*most)
            )));
        }
        *self = number;
        Ok(())
    }
}

/// `0.5`, `1000` or `1e15`.
pub fn short(number: f32) -> String {
    let (plain, scientific) = (number.to_string(), format!("{number:e}"));
    if plain.len() > 6 && scientific.len() < plain.len() { scientific } else { plain }
}

macro_rules! whole_settings {
    ($($type:ty),*) => {$(
        impl Setting for $type {
            type Limits = RangeInclusive<$type>;

            fn value(&self) -> Value {
                Value::Whole(*self as i128)
            }

            fn set(&mut self, value: &Value, limits: &Self::Limits) -> Result<(), BadValue> {
                let whole = if let &Value::Whole(whole) = value { whole.try_into().ok() } else { None };
                *self = whole.filter(|whole| limits.contains(whole)).ok_or_else(|| {
                    value.refuse(format!("a whole number from {} to {}", limits.start(), limits.end()))
                })?;
                Ok(())
            }
        }
    )*};
}
whole_settings!(u32, u64, usize);

impl Setting for String {
    type Limits = ();

    fn value(&self) -> Value {
        Value::Text(self.clone())
    }

    fn set(&mut self, value: &Value, (): &()) -> Result<(), BadValue> {
        match value {
            Value::Text(text) if text.chars().count() <= 64 && !text.contains(char::is_control) => {
                self.clone_from(text);
                Ok(())
            }
            _ => Err(value.refuse("one line of text in quotes, of at most 64 characters")),
        }
    }
}

impl<T: Setting, const N: usize> Setting for [T; N] {
    type Limits = T::Limits;

    fn value(&self) -> Value {
        Value::List(self.iter().map(T::value).collect())
    }

    fn set(&mut self, value: &Value, limits: &Self::Limits) -> Result<(), BadValue> {
        match value {
            Value::List(list) if list.len() == N => set_each(self, list, limits),
            _ => Err(value.refuse(format!("a list of {N}, such as {}", self.value()))),
        }
    }
}

/// A list is replaced whole, and each entry starts from its default.
impl<T: Setting + Default> Setting for Vec<T> {
    type Limits = T::Limits;

    fn value(&self) -> Value {
        Value::List(self.iter().map(T::value).collect())
    }

    fn set(&mut self, value: &Value, limits: &Self::Limits) -> Result<(), BadValue> {
        let Value::List(list) = value else {
            return Err(value.refuse("a list; tables in one take [[double brackets]]"));
        };
        if list.len() > LONGEST_LIST {
            let found = format!("a list of {}", list.len());
            return Err(BadValue::new("", found, format!("of at most {LONGEST_LIST}")));
        }
        *self = list.iter().map(|_| T::default()).collect();
        set_each(self, list, limits)
    }
}

fn set_each<T: Setting>(all: &mut [T], list: &[Value], limits: &T::Limits) -> Result<(), BadValue> {
    all.iter_mut().zip(list).enumerate().try_for_each(|(nth, (one, value))| {
        one.set(value, limits).map_err(|refusal| refusal.within(&format!("[{nth}]")))
    })
}
