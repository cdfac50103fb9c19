//! Numbers and names as people read them.

/// With a comma between thousands.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 case`, `2,304 cases`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// The letters and digits of a text, as part of a file's name.
pub fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    Vec::from_iter(words).join("-").to_ascii_lowercase()
}

/// A regular expression for a version in a renderer's name, such as `15.0.6` or `6.1.0-13-amd64`.
pub const VERSION: &str = r"\b[0-9]+\.[0-9][0-9A-Za-z.+~_-]*";

#[cfg(test)]
#[test]
fn counts_are_grouped_and_nouns_agree() {
    assert_eq!(
        [0, 1, 1000, 12_003_045].map(|n| counted(n, "case")),
        ["0 cases", "1 case", "1,000 cases", "12,003,045 cases"]
    );
}
