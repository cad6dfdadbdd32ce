//! The text of a settings file.

use clawfin_internal::setting::{Field, Value};
use std::collections::HashMap;
use std::str::FromStr;
use toml::de::{DeTable, DeValue};

/// What a text says, and where.
#[derive(Debug)]
pub struct Document {
    /// The entries at the top.
    pub fields: Vec<Field>,
    /// The line of each path, such as `rules.zones[1].cap`.
    pub lines: HashMap<String, usize>,
}

impl FromStr for Document {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut source = Source {
            breaks: text.match_indices('\n').map(|(at, _)| at).collect(),
            lines: HashMap::new(),
        };
        let table = DeTable::parse(text).map_err(|error| {
            let line = source.line_at(error.span().map_or(0, |span| span.start));
            let shown: String =
                text.lines().nth(line - 1).unwrap_or("").trim().chars().take(60).collect();
            let shown = shown.replace(char::is_control, " ");
            format!("line {line} is not TOML: {}, in `{shown}`", error.message())
        })?;
        let fields = source.fields(table.get_ref(), "");
        Ok(Self { fields, lines: source.lines })
    }
}

/// Turns TOML into values, and notes where each stood.
struct Source {
    /// The offset of each line break.
    breaks: Vec<usize>,
    lines: HashMap<String, usize>,
}

impl Source {
    fn line_at(&self, offset: usize) -> usize {
        1 + self.breaks.partition_point(|&at| at < offset)
    }

    fn fields(&mut self, table: &DeTable<'_>, prefix: &str) -> Vec<Field> {
        let field = |(key, value): (&toml::Spanned<_>, &toml::Spanned<DeValue<'_>>)| {
            let name: &str = AsRef::as_ref(key.get_ref());
            Field::new(
                name,
                self.value(
                    value.get_ref(),
                    format!("{prefix}{}", name.escape_debug()),
                    key.span().start,
                ),
            )
        };
        table.iter().map(field).collect()
    }

    fn value(&mut self, value: &DeValue<'_>, path: String, offset: usize) -> Value {
        let converted = match value {
            DeValue::Boolean(flag) => Value::Flag(*flag),
            DeValue::Integer(whole) => i128::from_str_radix(whole.as_str(), whole.radix())
                .map_or(Value::Number(f32::INFINITY), Value::Whole),
            DeValue::Float(number) => Value::Number(number.as_str().parse().unwrap_or(f32::NAN)),
            DeValue::String(text) => Value::Text(text.to_string()),
            DeValue::Datetime(date) => Value::Text(date.to_string()),
            DeValue::Array(list) => {
                let entries = list.iter().enumerate();
                Value::List(
                    entries
                        .map(|(nth, one)| {
                            self.value(one.get_ref(), format!("{path}[{nth}]"), one.span().start)
                        })
                        .collect(),
                )
            }
            DeValue::Table(table) => Value::Table(self.fields(table, &format!("{path}."))),
        };
        self.lines.insert(path, self.line_at(offset));
        converted
    }
}
