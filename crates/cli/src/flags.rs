//! Readers for the values of flags. Each error says what was expected.

use crate::text::span;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clawfin::spatial::{Backend, MAX_COORDINATE};
use std::ops::RangeInclusive;

pub(crate) fn whole(allowed: RangeInclusive<u64>) -> impl TypedValueParser<Value = u64> {
    move |text: &str| {
        let number = text.replace('_', "").parse().ok().filter(|number| allowed.contains(number));
        number.ok_or_else(|| {
            format!("expected a whole number from {} to {}", allowed.start(), allowed.end())
        })
    }
}

pub(crate) fn number(allowed: RangeInclusive<f32>) -> impl TypedValueParser<Value = f32> {
    move |text: &str| {
        let number = text.parse().ok().filter(|number| allowed.contains(number));
        number.ok_or_else(|| format!("expected a number {}", span(&allowed)))
    }
}

pub(crate) fn size(text: &str) -> Result<[f32; 2], String> {
    let side = |text: &str| {
        text.trim().parse().ok().filter(|&side: &f32| side > 0.0 && side <= MAX_COORDINATE)
    };
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| {
        format!(
            "expected a width and a height above 0 and up to {MAX_COORDINATE:e}, such as 800x600"
        )
    })
}

pub(crate) fn point(text: &str) -> Result<[f32; 2], String> {
    let part = |text: &str| text.trim().parse().ok().filter(|part: &f32| part.is_finite());
    let point = text.split_once(',').and_then(|(x, y)| Some([part(x)?, part(y)?]));
    point.ok_or_else(|| "expected an x and a y, such as 120.5,64.5".to_owned())
}

pub(crate) fn backend() -> impl TypedValueParser<Value = Backend> {
    PossibleValuesParser::new(Backend::ALL.iter().map(|backend| backend.name()))
        .try_map(|name| name.parse())
}
