//! Commands that take up a run's findings, for people to paste into a shell.

use super::pages::clip;
use crate::record::{Manifest, Run};
use crate::runner::drivers::Driver;

const PRELOAD: &str = "LD_PRELOAD";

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

/// Builds a reproducer, and runs it on `driver` and not on the system's.
pub fn run_reproducer(source: &str, driver: &Driver) -> String {
    let own = driver.choice.egl_library.iter().map(|library| library.to_string_lossy());
    let preloaded = driver.environment.iter().filter(|(name, _)| name == PRELOAD).map(|(_, value)| value.into());
    let preload = Some(preloaded.chain(own).collect::<Vec<_>>().join(":")).filter(|list| !list.is_empty());
    let others = driver.environment.iter().filter(|(name, _)| name != PRELOAD).cloned();
    let set = |(name, value): (String, String)| format!("{} ", quoted(&format!("{name}={value}")));
    let variables: String = others.chain(preload.map(|list| (PRELOAD.into(), list))).map(set).collect();
    let env = if variables.is_empty() { "" } else { "env " };
    format!("cc {} -o bug -lEGL && {env}{variables}./bug", quoted(source))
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
    quoted(&clip(text))
}

fn quoted(text: &str) -> String {
    let plain = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "/=_-+.:".contains(c));
    if plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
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

#[cfg(test)]
#[test]
fn a_reproducer_is_run_on_the_driver_that_failed() {
    assert_eq!(run_reproducer("bug.c", &Driver::default()), "cc bug.c -o bug -lEGL && ./bug");
    let environment = [("LD_PRELOAD", "/a.so"), ("PATH", "/my lib")].map(|(name, value)| (name.into(), value.into()));
    let mut driver = Driver { environment: environment.into(), ..Driver::default() };
    driver.choice.egl_library = Some("/libEGL.so".into());
    assert!(run_reproducer("bug.c", &driver).ends_with("&& env 'PATH=/my lib' LD_PRELOAD=/a.so:/libEGL.so ./bug"));
}
