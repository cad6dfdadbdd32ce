//! The text of a settings file: TOML, and the slips that leave no doubt of what was meant.

use crate::written::{Written, encoding_advice};
use clawfin::settings::{Field, Value};
use std::collections::HashMap;
use std::str::FromStr;
use toml::de::{DeTable, DeValue};

/// The longest text. Parsing takes up to eighty times its size in memory.
pub const MAX_BYTES: usize = 1 << 20;
/// The one key whose text is the user's own, and is taken as it stands.
const NAME: &str = "name";

/// What a text says, and where.
#[derive(Debug)]
pub struct Document {
    /// The entries at the top.
    pub fields: Vec<Field>,
    /// The line of each path, such as `rules.zones[1].cap`.
    pub lines: HashMap<String, usize>,
    /// The number at each path that has one, with the digits that `f32` would lose.
    pub numbers: HashMap<String, f64>,
}

impl FromStr for Document {
    type Err = String;

    fn from_str(given: &str) -> Result<Self, String> {
        if given.len() > MAX_BYTES {
            return Err(format!("it is larger than the limit of {} MiB", MAX_BYTES >> 20));
        }
        // TOML has no lines that end in a lone `\r`.
        let given = given.replace("\r\n", "\n").replace('\r', "\n");
        let text = given.lines().map(mended).collect::<Vec<_>>().join("\n");
        let mut source = Source {
            breaks: text.match_indices('\n').map(|(at, _)| at).collect(),
            lines: HashMap::new(),
            numbers: HashMap::new(),
        };
        let table = DeTable::parse(&text).map_err(|error| {
            let line = source.line_at(error.span().map_or(0, |span| span.start));
            let found = given.lines().nth(line - 1).unwrap_or("").trim();
            let shown = found.chars().take(60).collect::<String>().replace(char::is_control, " ");
            let hint = match encoding_advice(found) {
                "" if !found.contains(['=', '[', ']', '}']) => "; start a title with #",
                advice => advice,
            };
            format!("line {line} is not TOML: {}, in `{shown}`{hint}", error.message())
        })?;
        let fields = source.fields(table.get_ref(), "")?;
        Ok(Self { fields, lines: source.lines, numbers: source.numbers })
    }
}

/// A line with plain spaces, and with quotes around a lone value that TOML would not take: `0,5` or `True`.
fn mended(line: &str) -> String {
    let (start, rest) = line.split_at(line.find(['"', '\'', '#']).unwrap_or(line.len()));
    let start = start.replace('\u{a0}', " ");
    let lone = start.split_once('=').filter(|_| !rest.starts_with(['"', '\'']));
    let Some((key, value)) = lone else { return start + rest };
    let value = value.trim().trim_end_matches(';').trim_end();
    let is_slip = match Written::of(value) {
        Written { mark: Some(','), plain, .. } => {
            !value.ends_with(',') && plain.parse::<f32>().is_ok()
        }
        _ => flag(value).is_some() && value.contains(char::is_uppercase),
    };
    let quote = if is_slip { "'" } else { "" };
    format!("{key}= {quote}{value}{quote} {rest}")
}

fn flag(text: &str) -> Option<bool> {
    text.to_ascii_lowercase().parse().ok()
}

/// Turns TOML into values, and notes where each stood.
struct Source {
    /// The offset of each line break.
    breaks: Vec<usize>,
    lines: HashMap<String, usize>,
    numbers: HashMap<String, f64>,
}

impl Source {
    fn line_at(&self, offset: usize) -> usize {
        1 + self.breaks.partition_point(|&at| at < offset)
    }

    fn fields(&mut self, table: &DeTable<'_>, prefix: &str) -> Result<Vec<Field>, String> {
        let mut fields = Vec::new();
        for (key, value) in table {
            let name = key.get_ref().trim().to_ascii_lowercase();
            // A key is cut short, or each path within it would copy all of it.
            let shown: String = name.escape_debug().take(64).collect();
            let (path, line) = (format!("{prefix}{shown}"), self.line_at(key.span().start));
            if let Some(first) = self.lines.insert(path.clone(), line) {
                return Err(format!("line {line}: `{path}` is already given on line {first}"));
            }
            let value = match value.get_ref() {
                DeValue::String(text) if text.contains(char::REPLACEMENT_CHARACTER) => {
                    let advice = encoding_advice(text);
                    return Err(format!("line {line}: cannot read the text of `{path}`{advice}"));
                }
                DeValue::String(text) if name == NAME => Value::Text(text.to_string()),
                value => self.value(value, &path, line)?,
            };
            fields.push(Field::new(name, value));
        }
        Ok(fields)
    }

    fn value(&mut self, value: &DeValue<'_>, path: &str, line: usize) -> Result<Value, String> {
        let number = match value {
            DeValue::Integer(whole) => {
                i128::from_str_radix(whole.as_str(), whole.radix()).ok().map(|whole| whole as f64)
            }
            DeValue::Float(number) => number.as_str().parse().ok(),
            DeValue::String(text) => Written::of(text.trim()).plain.parse().ok(),
            _ => None,
        };
        self.numbers.extend(number.map(|number| (path.to_owned(), number)));
        Ok(match value {
            DeValue::Boolean(flag) => Value::Flag(*flag),
            DeValue::Integer(whole) => i128::from_str_radix(whole.as_str(), whole.radix())
                .map_or(Value::Number(f32::INFINITY), Value::Whole),
            DeValue::Float(number) => Value::Number(number.as_str().parse().unwrap_or(f32::NAN)),
            DeValue::String(text) => unquoted(text.trim()).ok_or_else(|| {
                format!("line {line}: the comma in `{text}` could be a decimal mark or a thousands separator; expected a decimal point, or no comma")
            })?,
            DeValue::Datetime(date) => Value::Text(date.to_string()),
            DeValue::Array(list) => {
                let entry = |(nth, one): (usize, &toml::Spanned<DeValue<'_>>)| {
                    let (path, line) = (format!("{path}[{nth}]"), self.line_at(one.span().start));
                    self.lines.insert(path.clone(), line);
                    self.value(one.get_ref(), &path, line)
                };
                Value::List(list.iter().enumerate().map(entry).collect::<Result<_, _>>()?)
            }
            DeValue::Table(table) => Value::Table(self.fields(table, &format!("{path}."))?),
        })
    }
}

/// The number, flag or word in quotes. `None` if it could be either of two numbers.
fn unquoted(text: &str) -> Option<Value> {
    let Written { plain, mark, could_group } = Written::of(text);
    let number = plain.parse().map(Value::Whole).or_else(|_| plain.parse().map(Value::Number));
    match number {
        Ok(_) if could_group && mark == Some(',') => None,
        Ok(number) => Some(number),
        Err(_) => Some(flag(text).map_or(Value::Text(text.to_ascii_lowercase()), Value::Flag)),
    }
}
