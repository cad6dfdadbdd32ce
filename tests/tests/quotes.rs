//! Code that the manual quotes, where it cannot be a doctest, is that of an example.

use std::fs;

fn read(path: &str) -> String {
    fs::read_to_string(format!("{}/../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn quotes(page: &str) -> Vec<String> {
    let quote = |rest: &str| rest.split_once("```").unwrap().0.to_owned();
    read(page).split("```rust,ignore\n").skip(1).map(quote).collect()
}

#[track_caller]
fn assert_is_in(quote: &str, example: &str) {
    let words = |text: &str| text.split_whitespace().collect::<String>();
    let source = read(&format!("crates/clawfin/examples/{example}"));
    assert!(words(&source).contains(&words(quote)), "{example} has no\n{quote}");
}

#[test]
fn the_steps_of_a_tick_are_the_reefs() {
    let quotes = quotes("docs/embedding.md");
    assert_eq!(quotes.len(), 4);
    quotes.iter().for_each(|quote| assert_is_in(quote, "reef/game.rs"));
}

/// `.ci/release` follows every step in a new project, the other two `main`s included.
#[test]
fn the_tutorials_fourth_step_is_its_example() {
    let [game, _, rollback, main, _] = &quotes("docs/tutorial.md")[..] else {
        panic!("not five files")
    };
    for (name, code) in [game, rollback, main].map(|file| file.split_once('\n').unwrap()) {
        assert_is_in(code, &name.replace("// src", "tutorial"));
    }
}
