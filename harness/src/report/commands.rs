//! Commands that take up a run's findings, for people to paste into a shell.

use super::pages::clip;
use crate::record::{Manifest, Run};

/// Checks one case again as the run did.
pub fn check(manifest: &Manifest, id: &str) -> String {
    let cases = option("cases", manifest.selection.cases.as_ref());
    format!("texgauge check --id {}{cases}{}", shell_word(id), same_driver(manifest))
}

pub fn repro(manifest: &Manifest, id: &str) -> String {
    format!("texgauge repro {}{} --out bug.c", shell_word(id), same_driver(manifest))
}

pub fn baseline(run: &Run) -> String {
    format!("texgauge baseline {}", shell_word(&run.dir.to_string_lossy()))
}

fn same_driver(manifest: &Manifest) -> String {
    let device = manifest.identity().map(|identity| &identity.device).filter(|&device| !["", "0"].contains(&&**device));
    let options = [
        ("drivers", manifest.drivers_file.as_ref()),
        ("driver", manifest.driver.as_ref()),
        ("egl-library", manifest.egl_library.as_ref()),
        ("device", device),
    ];
    format!(" --seed {}{}", manifest.seed, options.map(|(name, value)| option(name, value)).concat())
}

fn option(name: &str, value: Option<&String>) -> String {
    value.map(|value| format!(" --{name} {}", shell_word(value))).unwrap_or_default()
}

fn shell_word(text: &str) -> String {
    let text = clip(text);
    let plain = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "/=_-+.:".contains(c));
    if plain { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

#[cfg(test)]
#[test]
fn a_command_reaches_the_same_driver_and_quotes_what_a_shell_would_read() {
    let (driver, drivers_file) = (Some("it's $(new)".into()), Some("my drivers.toml".into()));
    let manifest = Manifest { seed: 9, driver, drivers_file, ..Manifest::default() };
    assert_eq!(
        check(&manifest, "s/level=1"),
        r"texgauge check --id s/level=1 --seed 9 --drivers 'my drivers.toml' --driver 'it'\''s $(new)'"
    );
}
