//! Turns a fuzzer's bytes into arguments.

use clawfin::settings::{Setting, Value};
use clawfin::spatial::{Backend, Shape};

/// The bytes still to be used. Past their end come zeros.
pub(crate) struct Draw<'a>(pub(crate) &'a [u8]);

impl Draw<'_> {
    pub(crate) fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    /// The first byte of the next call, unless the input has ended.
    pub(crate) fn call(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub(crate) fn below(&mut self, count: usize) -> usize {
        usize::from(self.byte()) % count
    }

    pub(crate) fn flag(&mut self) -> bool {
        self.byte() & 1 == 1
    }

    pub(crate) fn backend(&mut self) -> Backend {
        Backend::ALL[self.below(Backend::ALL.len())]
    }

    /// Mostly on a small lattice, where things touch exactly. Else a hair off it, at a limit, or any bits.
    pub(crate) fn number(&mut self) -> f32 {
        let (kind, step) = (self.byte(), self.byte().cast_signed());
        let lattice = f32::from(step) / 2.0;
        match kind % 16 {
            0..=6 => lattice.abs(),
            7 | 8 => lattice,
            9 => lattice / 10.0,
            10 => lattice * 20.0,
            11 if kind < 128 => lattice.next_up(),
            11 => lattice.next_down(),
            12 => format!("1e{}", step / 3).parse().unwrap(),
            13 => format!("-1e{}", step / 6).parse().unwrap(),
            14 => 1e7 + lattice,
            _ => f32::from_le_bytes([self.byte(), self.byte(), self.byte(), step.cast_unsigned()]),
        }
    }

    pub(crate) fn point(&mut self) -> [f32; 2] {
        [self.number(), self.number()]
    }

    pub(crate) fn shape(&mut self) -> Shape {
        let (kind, at) = (self.below(8), self.point());
        let mut further = || at.map(|part| part + self.number());
        match kind {
            0..=3 => Shape::circle(at, self.number()),
            4 => Shape::point(at),
            5 => Shape::rect(at, further()),
            6 => Shape::segment(at, further()),
            _ => Shape::capsule(at, further(), self.number()),
        }
    }

    /// Changes a few of the settings, whichever they are, to values within their limits.
    pub(crate) fn vary(&mut self, settings: &mut impl Setting<Limits = ()>) {
        for _ in 0..self.below(8) {
            let before = settings.value();
            let mut changed = before.clone();
            self.change(&mut changed);
            if settings.set(&changed, &()).is_err() {
                settings.set(&before, &()).unwrap();
            }
        }
    }

    fn change(&mut self, value: &mut Value) {
        match value {
            Value::Flag(flag) => *flag = !*flag,
            Value::Whole(whole) => *whole = (self.below(40) as i128).min(1 << self.below(8)),
            Value::Number(number) => *number = self.number(),
            Value::Text(_) | Value::Double(_) => {}
            Value::List(list) => match self.below(list.len() + 2).checked_sub(2) {
                Some(nth) => self.change(&mut list[nth]),
                None if self.flag() => list.push(Value::Table(Vec::new())),
                None => drop(list.pop()),
            },
            Value::Table(fields) => {
                let nth = self.below(fields.len());
                self.change(&mut fields[nth].value);
            }
        }
    }
}
