//! The keys of JavaScript's objects, which are `likeThis` there and `like_this` here.

use js_sys::Reflect;
use wasm_bindgen::JsValue;

pub(crate) fn set(own: &JsValue, key: &str, value: &JsValue) {
    // An object of our own making cannot refuse.
    let _ = Reflect::set(own, &key.into(), value);
}

pub(crate) fn snake_case(key: &str) -> String {
    let letters = |letter: char| {
        [letter.is_ascii_uppercase().then_some('_'), Some(letter.to_ascii_lowercase())]
    };
    key.chars().flat_map(letters).flatten().collect()
}

pub(crate) fn camel_case(name: &str) -> String {
    let mut words = name.split('_').map(str::chars);
    let mut key: String = words.next().into_iter().flatten().collect();
    for mut word in words {
        key.extend(word.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(word));
    }
    key
}
