//! The runs and baselines that releases have written must open, whole, in every later one.

use texgauge::record::{Run, SampleRow, Status, TimingRow};

use crate::support::{Lab, repository};

#[test]
fn a_run_of_format_version_1_opens_whole() {
    let lab = Lab::new();
    let copy = lab.program("cp", "-r").arg(repository("results/reference/llvmpipe")).arg("run");
    copy.exits(0);
    let run = Run::open(&lab.path("run")).unwrap();
    let counts = run.counts().unwrap();
    assert_eq!((run.manifest.format_version, counts[Status::Pass], counts[Status::Fail]), (1, 56, 2));
    assert_eq!((run.table::<TimingRow>().unwrap().len(), run.table::<SampleRow>().unwrap().len()), (3, 369));

    lab.texgauge("report run").exits(0);
    assert!(lab.read("run/report.html").contains("data:image/png"), "the evidence is shown");
    lab.texgauge("gate run --against run").exits(0);
}

#[test]
fn a_baseline_of_format_version_1_excuses_its_runs_failures() {
    let (run, known) = (repository("results/reference/llvmpipe"), repository("results/reference/llvmpipe.toml"));
    let run = Run::open(&run).unwrap();
    let mut baseline = texgauge::internals::Baseline::load(&known).unwrap();
    baseline.narrow_to(&run.manifest.contexts);
    for row in run.rows().unwrap() {
        let row = baseline.judge(row.unwrap());
        assert!(!row.status.is_finding(), "{row:?}");
    }
}
