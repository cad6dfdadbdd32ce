//! Numbers and text as people write them in files.

/// A number's text, as Rust parses it.
#[derive(Debug)]
pub struct Written<'a> {
    /// With a decimal point and an ASCII minus.
    pub plain: std::borrow::Cow<'a, str>,
    /// The decimal mark that it had.
    pub mark: Option<char>,
    /// Whether that could as well separate thousands, as in `1,234`.
    pub could_group: bool,
}

impl<'a> Written<'a> {
    /// Whether `text` is a number at all is left to whoever parses the result.
    pub fn of(text: &'a str) -> Self {
        let mark = text.bytes().position(|byte| matches!(byte, b'.' | b','));
        let could_group = mark.is_some_and(|at| {
            let (whole, rest) = (text[..at].trim_start_matches(['-', '+', '−']), &text[at + 1..]);
            (rest.len() == 3 && rest.bytes().all(|byte| byte.is_ascii_digit()))
                && ((1..=3).contains(&whole.len()) && !whole.starts_with('0'))
        });
        let mark = mark.map(|at| char::from(text.as_bytes()[at]));
        let plain = if mark == Some(',') || !text.is_ascii() {
            text.replacen(',', ".", 1).replace('−', "-").into()
        } else {
            text.into()
        };
        Self { plain, mark, could_group }
    }
}

/// The end of a message about `text`, if that shows the marks of a file in another encoding.
pub fn encoding_advice(text: &str) -> &'static str {
    match text.contains(['\0', char::REPLACEMENT_CHARACTER]) {
        true => "; the file is not in UTF-8, so save it as that",
        false => "",
    }
}
