//! Text files in other encodings, and with other line ends.

use crate::Shell;

const DOLLS: &str = "x,y,radius,weight,name\n100,50,20,1,Café\n300,50,20,2,Bear\n";
const CLASSIC: &str = "--rules classic --scene in.csv";

fn western(text: &str) -> Vec<u8> {
    text.chars().map(|letter| letter as u8).collect()
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn names_keep_their_accents() {
    let played = |file: &[u8]| Shell::new("claw", file).stdout(CLASSIC);
    let marked = format!("\u{feff}{}", DOLLS.replace('\n', "\r\n"));
    for file in [DOLLS.as_bytes(), marked.as_bytes(), &utf16(&marked)] {
        assert!(played(file).contains("Café"));
    }
}

#[test]
fn names_that_are_not_shown_may_have_any_encoding() {
    for flags in [CLASSIC, "--scene in.csv --tries 0"] {
        let hash = |file: &[u8]| Shell::new("claw", file).json(flags)["hash"].clone();
        assert_eq!(hash(&western(DOLLS)), hash(DOLLS.as_bytes()));
    }
}

#[test]
fn text_that_cannot_be_read_is_refused_with_its_line() {
    for (game, flags, file, line) in [
        ("claw", CLASSIC, western(DOLLS), "line 2, column 5"),
        ("fish", "--scene in.csv", western("x,y,radius\n1,2,3\u{a0}\n"), "line 2, column 3"),
        ("fish", "--scene in.csv", western("x,y\u{a0},radius\n1,2,3\n"), "line 1"),
        ("fish", "--scene in.csv", utf16(DOLLS), "line 1"),
        ("fish", "--config in.csv", western("\nrules.species = [{ name = 'Café' }]"), "line 2"),
        ("fish", "--config in.csv", utf16("count = 5\n"), "line 1"),
        ("fish", "--config in.csv", utf16("# count = 5"), "line 1"),
    ] {
        let message = Shell::new(game, file).refusal(flags);
        assert!(message.contains(line) && message.contains("not in UTF-8"), "{message}");
    }
}

#[test]
fn lines_are_counted_alike_however_they_end() {
    for end in ["\n", "\r\n", "\r"] {
        for (scene, expected) in [
            ("Fish\n\nx,y,radius\n\n1,2,3\n\n\n4,five,6\n", "line 8, column 2"),
            ("x,y,radius,name\n1,2,3,\"a\nb\"\n4,five,6\n", "line 4, column 2"),
            ("x,y,radius,name\n1,2,3,\"open\n4,5,6,b\n", "line 2: a quotation mark is never"),
        ] {
            let message = Shell::new("fish", scene.replace('\n', end)).refusal("--scene in.csv");
            assert!(message.contains(expected), "{end:?}: {message}");
        }
    }
}
