//! `ci/bisect`, which turns texgauge's exit statuses into those of `git bisect run`.

use crate::support::{Lab, TEXGAUGE, repository};

#[test]
fn a_revision_without_a_verdict_is_skipped_and_a_mistake_ends_the_search() {
    let lab = Lab::small();
    for (build, options, fault, status) in [
        ("true", "", "", 0),
        ("true", "", "wrong-texel", 1),
        ("false", "", "wrong-texel", 125),
        ("true", "", "fail-at-start", 125),
        ("true", "", "crash-at-start", 125),
        ("true", "--expect-renderer another", "wrong-texel", 125),
        ("true", "--filter format=rgba9", "", 128),
    ] {
        let words = format!("{build} check --cases cases.toml --filter alignment=4 {options}");
        let bisect = lab.program(repository("ci/bisect"), &words).fault(fault);
        bisect.env("TEXGAUGE", TEXGAUGE).env("TMPDIR", lab.path("")).exits(status);
    }
}
