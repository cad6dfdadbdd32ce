//! Settings files, in TOML.
//!
//! Keys, presets, `true` and `false` may be in any case. Numbers may be quoted or have a decimal comma, but a doubtful
//! one such as `1,500` is refused. If `--rules` names another preset than the file's, the file's `[rules]` are ignored,
//! with a note.

mod print;

pub(crate) use print::{in_user_coordinates, optional, print, replace};

use crate::input;
use crate::output::Input;
use anyhow::{Error, Result, anyhow};
use clap::ValueEnum;
use clawfin::BadValue;
use clawfin::settings::{Field, Setting, Value, set_fields};
use clawfin::spatial::Rect;
use clawfin_host::toml::{Document, MAX_BYTES};
use std::collections::HashMap;
use std::io::{self, Write};
use std::path::PathBuf;

/// The flags that both games have for their settings and their state.
#[derive(clap::Args)]
pub(crate) struct Files {
    /// Read settings from a TOML file. Flags win over it
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// Print the settings in force as such a file, instead of playing
    #[arg(long, conflicts_with = "save")]
    pub(crate) print_config: bool,

    /// Go on from a snapshot, with its settings
    #[arg(long, value_name = "FILE", conflicts_with_all = ["config", "rules", "seed", "scene"])]
    pub(crate) load: Option<PathBuf>,

    /// Write a snapshot at the end, or on Ctrl-C
    #[arg(long, value_name = "FILE")]
    pub(crate) save: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Preset {
    Default,
    Classic,
}

impl Preset {
    fn name(self) -> &'static str {
        if self == Self::Classic { "classic" } else { "default" }
    }

    pub(crate) fn field(self) -> Field {
        let help = "The rules that those below are changes to: \"default\" or \"classic\".";
        Field { help, ..Field::new("preset", Value::Text(self.name().into())) }
    }
}

/// What a settings file says. It is empty if there is none.
#[derive(Clone, Default)]
pub(crate) struct Config {
    name: String,
    fields: Vec<Field>,
    is_overruled: bool,
    /// The line of each path, such as `rules.zones[1].cap`.
    lines: HashMap<String, usize>,
    numbers: HashMap<String, f64>,
}

impl Files {
    /// The files that are read, each with the one flag that may replace it with a newer of its kind.
    pub(crate) fn inputs<'a>(&'a self, scene: &'a Option<PathBuf>) -> [Input<'a>; 3] {
        [
            ("--config", &self.config, ""),
            ("--load", &self.load, "--save"),
            ("--scene", scene, "--dump"),
        ]
    }

    pub(crate) fn config(&self) -> Result<Config> {
        let Some(path) = &self.config else { return Ok(Config::default()) };
        let Document { fields, lines, numbers } = input::text(path, MAX_BYTES as u64, str::parse)?;
        Ok(Config { name: input::name(path), fields, is_overruled: false, lines, numbers })
    }
}

impl Config {
    /// The preset in force. If the flag overrules the file's, the file's `rules` go with it.
    pub(crate) fn preset(&mut self, flag: Option<Preset>) -> Result<Preset> {
        let named = self.value("preset").map(|value| {
            let mut presets = Preset::value_variants().iter().copied();
            let preset = presets.find(|preset| *value == preset.field().value);
            preset.ok_or_else(|| {
                self.refuse(value.refuse("\"default\" or \"classic\"").within("preset"))
            })
        });
        let named = named.transpose()?;
        if let Some(name @ Value::Text(_)) = self.value("rules") {
            let expected = "a table; the key for \"default\" or \"classic\" is `preset`";
            return Err(self.refuse(name.refuse(expected).within("rules")));
        }
        self.is_overruled = flag.zip(named).is_some_and(|(flag, named)| flag != named);
        if self.is_overruled && self.has("rules") {
            let _ = writeln!(
                io::stderr(),
                "note: --rules overrules the preset of {}, so its [rules] are set aside",
                self.name
            );
            self.remove("rules");
        }
        let preset = flag.or(named).unwrap_or(Preset::Default);
        self.overrule("preset", Some(preset.field().value));
        Ok(preset)
    }

    /// Whether the file is for another preset than the one in force.
    pub(crate) fn is_overruled(&self) -> bool {
        self.is_overruled
    }

    /// Refuses any key at the top that is not among these.
    pub(crate) fn allow(&self, keys: &[&str]) -> Result<()> {
        self.read(|table| set_fields(table, keys, |_, _| Ok(())))
    }

    /// `base`, with the file's changes to it, if it has this key.
    pub(crate) fn get<T: Setting>(
        &self,
        key: &str,
        mut base: T,
        limits: T::Limits,
    ) -> Result<Option<T>> {
        let Some(value) = self.value(key) else { return Ok(None) };
        base.set(value, &limits).map_err(|refusal| self.refuse(refusal.within(key)))?;
        Ok(Some(base))
    }

    /// A place that was read from a path such as `bounds.min`, with all the digits that the file gave it.
    pub(crate) fn place(&self, path: &str, rounded: [f32; 2]) -> [f64; 2] {
        let written = |axis: usize| self.numbers.get(&format!("{path}[{axis}]")).copied();
        [0, 1].map(|axis| written(axis).unwrap_or(rounded[axis].into()))
    }

    /// The same for the corners of a box.
    pub(crate) fn corners(&self, path: &str, rounded: Rect) -> [[f64; 2]; 2] {
        [("min", rounded.min), ("max", rounded.max)]
            .map(|(name, corner)| self.place(&format!("{path}.{name}"), corner))
    }

    /// Puts a flag's value, if it was given, in place of the file's.
    pub(crate) fn overrule(&mut self, key: &str, flag: Option<Value>) {
        if let Some(value) = flag {
            self.remove(key);
            self.fields.push(Field::new(key, value));
        }
    }

    pub(crate) fn remove(&mut self, key: &str) {
        self.fields.retain(|field| field.name != key);
        self.lines.remove(key);
        self.numbers.retain(|path, _| path.split(['.', '[']).next() != Some(key));
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.value(key).is_some()
    }

    /// What `parse` makes of all that it says.
    pub(crate) fn read<T>(&self, parse: impl FnOnce(&Value) -> Result<T, BadValue>) -> Result<T> {
        parse(&Value::Table(self.fields.clone())).map_err(|refusal| self.refuse(refusal))
    }

    fn value(&self, key: &str) -> Option<&Value> {
        self.fields.iter().find(|field| field.name == key).map(|field| &field.value)
    }

    fn refuse(&self, BadValue { name, value, expected, .. }: BadValue) -> Error {
        self.locate(&name, anyhow!("`{name}` is {value}, but must be {expected}"))
    }

    /// Adds the line of the setting at `path`, or of the nearest table around it, if the file has one.
    pub(crate) fn locate(&self, path: &str, error: impl Into<Error>) -> Error {
        let ends =
            [path.len()].into_iter().chain(path.rmatch_indices(['.', '[']).map(|(at, _)| at));
        match ends.filter_map(|end| self.lines.get(&path[..end])).next() {
            Some(line) => error.into().context(format!("{}: line {line}", self.name)),
            None => error.into(),
        }
    }
}
