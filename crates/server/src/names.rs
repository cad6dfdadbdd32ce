//! Players' names, as others see them.

use crate::limits::NAME_LENGTH;

/// Without whatever could hide it, or turn the text around it. `None` if nothing in it would show.
pub(crate) fn plain_name(name: &str) -> Option<String> {
    let letters = name.trim().chars().filter(|&letter| !is_blank(letter));
    let name: String = letters.take(NAME_LENGTH).collect();
    let shows = |letter: char| !letter.is_whitespace() && !only_modifies(letter);
    name.chars().any(shows).then(|| name.trim().to_owned())
}

/// Controls, fillers and marks of direction.
fn is_blank(letter: char) -> bool {
    letter.is_control()
        || matches!(letter,
            '\u{ad}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{200b}' | '\u{200e}' | '\u{200f}'
            | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{2800}' | '\u{3164}' | '\u{feff}' | '\u{ffa0}'
            | '\u{fff0}'..='\u{fffc}' | '\u{1bca0}'..='\u{1bca3}' | '\u{1d159}' | '\u{1d173}'..='\u{1d17a}')
}

/// Joiners, variation selectors and tags. Emoji and some scripts need them, but alone they show nothing.
fn only_modifies(letter: char) -> bool {
    matches!(letter,
        '\u{34f}' | '\u{180b}'..='\u{180f}' | '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0000}'..='\u{e0fff}')
}
