//! `bench`, `run` and `ab` on the real driver. No time is asserted, but for a planted slowdown of several times.

use std::collections::BTreeSet;

use texgauge::record::{Change, ChangeRow, Measured, Phase, SampleRow, Status, TimingRow};

use crate::support::Lab;

/// The faulty driver's aids act on `rgba8`, and `wrong-texel` only where x is above 0.
const TWO_FORMATS: &str = r#"
[suite.timed]
purpose = "bench"
format = ["rgba8", "r8"]
size = "32x32"
offset = "1x1"
"#;

fn lab(cases: &str) -> Lab {
    let lab = Lab::new();
    lab.write("cases.toml", cases);
    lab
}

const BENCH: &str = "bench --cases cases.toml --rounds 2 --out r";

fn timings(lab: &Lab) -> Vec<TimingRow> {
    lab.run("r").table().unwrap()
}

#[test]
fn run_checks_and_times_both_central_calls() {
    let lab = Lab::new();
    let words = "--filter suite=es2-upload,bench-es2,bench-compressed --filter format=rgba,bc7 --filter size=4x4,16x16";
    lab.texgauge(&format!("run {words} --rounds 3 --out r")).exits(0).says("software renderer");
    let (timings, samples) = (timings(&lab), lab.run("r").table::<SampleRow>().unwrap());
    assert!(!lab.checks("r").is_empty());
    let bytes: Vec<_> = timings.iter().filter(|row| row.phase() == Some(Phase::Call)).map(|row| row.bytes).collect();
    assert_eq!((timings.len(), bytes), (12, vec![16, 256, 64, 1024]));
    for row in &timings {
        assert!(row.low_ns <= row.median_ns && row.median_ns <= row.high_ns, "{row:?}");
        assert!(row.memcpy_ratio.and(row.p99_ns).and(row.first_ns).is_some(), "{row:?}");
        let steady = samples.iter().filter(|sample| sample.id == row.id && sample.measured == Measured::Steady);
        assert_eq!(steady.map(|sample| sample.round).collect::<BTreeSet<_>>(), [1, 2, 3].into());
    }
    let plots: Vec<_> = lab.path("r/plots").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!plots.is_empty());
    assert!(plots.iter().all(|plot| std::fs::read_to_string(plot).unwrap().contains("Software renderer: llvmpipe")));

    let export: serde_json::Value = serde_json::from_str(&lab.read("r/benchmark.json")).unwrap();
    assert_eq!(export.as_array().unwrap().len(), 12);
    assert_eq!((&export[0]["name"], &export[0]["unit"]), (&timings[0].id.as_str().into(), &"ns".into()));
    assert_eq!(export[0]["value"], timings[0].median_ns);
}

#[test]
fn every_strategy_source_and_workload_leaves_the_right_texels() {
    let lab = lab(r#"
        [suite.strategies]
        purpose = "bench"
        format = "rgb8"
        size = "21x18"
        offset = "3x1"
        alignment = 8
        strategy = "*"
        around = ["tiles", "levels", "sampled"]
        frames = 3

        [suite.sources]
        purpose = "bench"
        api = "es3"
        format = "bc1"
        target = "2d_array"
        unit = 7
        source = ["client", "client_odd", "pbo", "pbo_unaligned", "pbo_far", "pbo_persistent"]
    "#);
    lab.texgauge(BENCH).exits(0);
    assert_eq!(timings(&lab).len(), 3 * (6 * 3 + 6));
}

#[test]
fn a_wrong_upload_gets_no_timing_by_any_strategy() {
    let lab = lab(&format!("{TWO_FORMATS}strategy = ['direct', 'orphan', 'persistent', 'shared']"));
    lab.texgauge(BENCH).fault("wrong-texel").exits(1).says("4 fail");
    lab.assert_only("r", |id| id.contains("format=rgba8"), Status::Fail, "texel");
    assert!(lab.read("r/causes.csv").contains("format=rgba8,4,"), "{}", lab.read("r/causes.csv"));
    assert_eq!(timings(&lab).iter().map(|row| row.id.contains("format=r8")).collect::<Vec<_>>(), [true; 12]);
}

#[test]
fn a_large_texture_is_verified_too() {
    let lab = lab(&TWO_FORMATS.replace("32x32", "128x128"));
    lab.texgauge(BENCH).fault("wrong-texel").exits(1).says("1 fail");
}

#[test]
fn a_crash_a_hang_and_a_flake_are_findings_and_the_rest_is_timed() {
    for (fault, status) in
        [("crash-format", Status::Crash), ("hang-format", Status::Timeout), ("crash-once", Status::Flake)]
    {
        let lab = lab(TWO_FORMATS);
        let timeout = if status == Status::Timeout { " --timeout 2" } else { "" };
        lab.texgauge(&format!("{BENCH}{timeout}")).fault(fault).exits(1);
        lab.assert_only("r", |id| id.contains("format=rgba8"), status, "");
        assert!(!lab.checks("r")[1].detail.contains("last output"), "{:?}", lab.checks("r"));
        assert!(timings(&lab).len() == 3 && timings(&lab)[0].id.contains("format=r8"), "{fault}");
    }
}

#[test]
fn a_known_failure_of_a_timing_is_no_finding() {
    let lab = lab(TWO_FORMATS);
    lab.texgauge(BENCH).fault("wrong-texel").exits(1);
    lab.write("known.toml", lab.texgauge("baseline r").exits(0).stdout);
    lab.texgauge(&format!("{BENCH}2 --baseline known.toml")).fault("wrong-texel").exits(0).says("1 expected-fail");
    // The format that passed is not covered by it.
    let other = lab.texgauge(&format!("{BENCH}3 --baseline known.toml")).env("TEXGAUGE_FAULT_FORMAT", "0x8229");
    other.fault("wrong-texel").exits(1).says("1 fail");
}

#[test]
fn nothing_to_time_is_no_verdict() {
    let lab = lab(&format!("{TWO_FORMATS}around = 'scissor'"));
    lab.texgauge(BENCH).exits(3).says("only a valid upload can be timed");
    lab.texgauge(&format!("{BENCH}2 --filter format=bc7")).exits(3);
}

/// With the drivers `same`, `slow`, `wrong` and `poor`.
fn two_drivers(cases: &str) -> Lab {
    let driver = |(name, fault)| {
        let (library, percent) = (texgauge_faulty::library(), "TEXGAUGE_FAULT_PERCENT = '900'");
        format!("[{name}]\negl_library = '{}'\nenv = {{ TEXGAUGE_FAULT = '{fault}', {percent} }}\n", library.display())
    };
    let lab = lab(cases);
    let drivers = [("same", ""), ("slow", "slow-format"), ("wrong", "wrong-texel"), ("poor", "hide-astc")];
    lab.write("drivers.toml", drivers.map(driver).concat());
    lab
}

#[test]
fn ab_names_the_slowed_format_and_no_other() {
    let lab = two_drivers(&TWO_FORMATS.replace("32x32", "512x512\"\nmips = \"few"));
    lab.texgauge("ab same slow --cases cases.toml --threshold 150 --budget 20 --out .").exits(1).says("Regressed:");
    lab.write("run.json", serde_json::to_string(&texgauge::record::Manifest::begin(1)).unwrap());
    let changes: Vec<ChangeRow> = lab.run(".").table().unwrap();
    let regressed = || changes.iter().filter(|row| row.verdict == Change::Regressed);
    assert!(
        changes.len() == 6 && regressed().all(|row| row.id.contains("format=rgba8") && row.low_percent > 0.0),
        "{changes:?}"
    );
}

#[test]
fn ab_passes_only_on_evidence() {
    let lab = two_drivers(TWO_FORMATS);
    let ab = "--cases cases.toml --filter format=rgba8";
    lab.texgauge(&format!("ab same same {ab} --threshold 900")).exits(0).says("3 unchanged");
    lab.texgauge(&format!("ab same same {ab} --budget 0.01")).exits(3).says("No verdict");
    lab.texgauge(&format!("ab same wrong {ab}")).exits(1).says("on wrong: ");
    lab.texgauge(&format!("ab same slw {ab}")).exits(2).says("slow");

    lab.write("cases.toml", "[suite.astc]\npurpose = 'bench'\nformat = 'astc_4x4'");
    lab.texgauge("ab same poor --cases cases.toml").exits(1).says("on poor: needs");
    lab.texgauge("ab poor same --cases cases.toml").exits(3);
}
