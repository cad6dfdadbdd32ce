//! Where a page is from.

use axum::http::Uri;
use std::net::Ipv6Addr;

/// An origin as a browser writes it: in lower case, with no slash at the end, and with no port that its scheme
/// implies. The error says what is expected.
pub fn origin(text: &str) -> Result<String, &'static str> {
    const EXPECTED: &str = "expected a scheme and a host, such as https://fish.example";
    if !text.is_ascii() {
        return Err("expected a name in ASCII, as a browser sends it: write its xn-- form");
    }
    let text = text.trim_end_matches('/').to_ascii_lowercase();
    let uri: Uri = text.parse().map_err(|_| EXPECTED)?;
    let (scheme, host) = uri.scheme_str().zip(uri.host()).ok_or(EXPECTED)?;
    if host.is_empty() || host.contains('*') {
        return Err(EXPECTED);
    }
    // Only a port may follow the host. No origin has a user, a path, a query or a fragment.
    let port = match text.strip_prefix(&format!("{scheme}://{host}")).ok_or(EXPECTED)? {
        "" | ":" => None,
        rest => Some(rest.strip_prefix(':').and_then(|port| port.parse().ok()).ok_or(EXPECTED)?),
    };
    let host = match host.trim_matches(['[', ']']).parse::<Ipv6Addr>() {
        Ok(address) => format!("[{address}]"),
        Err(_) => host.into(),
    };
    Ok(match (scheme, port) {
        (_, None) | ("http", Some(80_u16)) | ("https", Some(443)) => format!("{scheme}://{host}"),
        (_, Some(port)) => format!("{scheme}://{host}:{port}"),
    })
}

#[test]
fn every_spelling_of_an_origin_becomes_the_browsers() {
    for (given, sent) in [
        ("https://example.org:443", "https://example.org"),
        ("HTTPS://Example.ORG:0443/", "https://example.org"),
        ("http://example.org:80//", "http://example.org"),
        ("http://example.org:", "http://example.org"),
        ("http://example.org:443", "http://example.org:443"),
        ("https://example.org:80", "https://example.org:80"),
        ("http://[2001:DB8:0:0:0:0:0:1]:80", "http://[2001:db8::1]"),
        ("tauri://localhost", "tauri://localhost"),
    ] {
        assert_eq!(origin(given).as_deref(), Ok(sent));
    }
    let ends = ["/game", "?x", "#x", ":65536", ":x", "@other.example", ".bücher"];
    let others = ["example.org", "example.org:443", "https://", "https://*.example.org", "null"];
    let ends = ends.map(|end| format!("https://example.org{end}"));
    for given in ends.iter().map(String::as_str).chain(others) {
        assert!(origin(given).is_err(), "{given}");
    }
}
