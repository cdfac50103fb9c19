//! Drivers that crash, hang, lose their context or fail only now and then.

use texgauge::record::{CheckRow, Status};

use crate::support::{Lab, is_narrow};

/// Two of the narrow cases are left, among 22 others.
const FEW: &str = "--filter alignment=4";

fn not_passed(lab: &Lab, run: &str) -> Vec<CheckRow> {
    lab.checks(run).into_iter().filter(|row| row.status != Status::Pass).collect()
}

#[test]
fn a_crash_is_pinned_on_its_case_and_the_run_goes_on() {
    let lab = Lab::small();
    lab.check("run", FEW).fault("crash-narrow").exits(1);
    lab.assert_only("run", is_narrow, Status::Crash, "SIGSEGV");
    assert!(lab.run("run").manifest.complete);
}

#[test]
fn a_crash_is_pinned_without_a_temporary_folder_too() {
    let lab = Lab::small();
    lab.check("run", FEW).fault("crash-narrow").env("TMPDIR", lab.path("none")).exits(1);
    lab.assert_only("run", is_narrow, Status::Crash, "SIGSEGV");
}

#[test]
fn a_hang_is_pinned_on_its_case_and_the_run_goes_on() {
    let lab = Lab::small();
    lab.check("run", &format!("{FEW} --filter size=13x7 --timeout 3")).fault("hang-narrow").exits(1);
    lab.assert_only("run", is_narrow, Status::Timeout, "no answer in 3 s");
}

#[test]
fn a_crash_or_hang_in_start_up_is_the_first_cases_and_the_rest_do_not_run() {
    for (fault, timeout, status) in [("crash-at-start", 20.0, Status::Crash), ("hang-at-start", 0.3, Status::Timeout)] {
        let lab = Lab::small();
        lab.check("run", &format!("--timeout {timeout}")).fault(fault).exits(1).says("in start-up");
        let counts = lab.run("run").counts().unwrap();
        assert_eq!((counts[status], counts[Status::NotRun]), (1, 95), "{fault}");
    }
}

#[test]
fn a_driver_that_fails_to_start_and_sets_no_error_gets_no_verdict() {
    Lab::small().check("run", "").fault("fail-at-start").exits(3).says("EGL has no d");
}

#[test]
fn a_lost_context_is_told_apart_and_blames_no_bystander() {
    let lab = Lab::small();
    lab.check("run", FEW).fault("context-lost").exits(1);
    lab.assert_only("run", is_narrow, Status::Crash, "context lost: ");
}

#[test]
fn a_reset_that_hits_every_worker_is_blamed_on_its_own_case() {
    let lab = Lab::small();
    lab.check("run", "--jobs 3 --filter size=13x7").fault("device-reset").exits(1);
    lab.assert_only("run", is_narrow, Status::Crash, "context lost: ");
}

#[test]
fn a_device_that_stays_dead_stops_the_run_without_a_verdict() {
    let lab = Lab::small();
    lab.check("run", "--timeout 3 --jobs 1").fault("context-dead").exits(3).says("did not come back");
    assert!(not_passed(&lab, "run").iter().all(|row| row.status == Status::NotRun));
    assert_eq!(lab.checks("run").len(), 96);
}

#[test]
fn a_failure_or_crash_that_does_not_repeat_is_a_flake_of_its_own_case() {
    for (fault, text) in [("flake", "expected"), ("crash-once", "SIGSEGV")] {
        let lab = Lab::small();
        lab.check("run", "").fault(fault).exits(1);
        let [row] = &not_passed(&lab, "run")[..] else { panic!("{fault}: {:?}", not_passed(&lab, "run")) };
        assert!(row.status == Status::Flake && row.detail.contains(text), "{row:?}");
        assert!(row.id.contains("rgba8") && row.id.contains("offset=1x1"), "{row:?}");
    }
}

#[test]
fn a_case_that_fails_only_after_another_names_it() {
    let lab = Lab::small();
    lab.check("run", &format!("{FEW} --jobs 1")).fault("after-another-case").exits(1);
    let first = |format| lab.read("run/checks.csv").find(format).unwrap();
    let (culprit, victim) = if first("=r8/") < first("=rg8/") { ("=r8/", "=rg8/") } else { ("=rg8/", "=r8/") };
    lab.assert_only(
        "run",
        |id| id.contains(victim),
        Status::Flake,
        &format!("only after small/api=gl/format{culprit}"),
    );
}

#[test]
fn failures_that_cause_each_other_are_not_called_plain_failures() {
    let lab = Lab::small();
    lab.check("run", &format!("{FEW} --jobs 1")).fault("all-but-first").exits(1).says("21 pass, 3 flake");
    assert!(not_passed(&lab, "run").iter().all(|row| row.detail.contains("fails only after")));
}

#[test]
fn a_format_that_always_crashes_is_given_up_and_the_others_still_run() {
    let lab = Lab::new();
    lab.write("cases.toml", "[suite.s]\nformat = ['rgba8', 'r8', 'bc1']\nsize = ['4x4', '8x8', '16x16', '32x32']\nalignment = '*'\nsource = ['client', 'pbo']\nentry = '*'");
    lab.check("run", "").fault("crash-format").exits(1).says("gave up");
    let rest = not_passed(&lab, "run");
    assert!(rest.len() == 64 && rest.iter().all(|row| row.id.contains("rgba8")));
    let given_up = rest.iter().filter(|row| row.status == Status::NotRun && row.detail.contains("given up after"));
    assert!(given_up.count() >= 30, "{rest:?}");

    // Once the crash is known, giving up on it is no reason to stay red.
    lab.write("known.toml", lab.texgauge("baseline run").exits(3).stdout);
    lab.check("next", "--baseline known.toml").fault("crash-format").exits(0);
}

#[test]
fn workers_still_start_after_the_program_is_deleted() {
    let lab = Lab::small();
    // The shell opens the copy and deletes it, as an upgrade would, and only then runs it.
    let script = format!("cp \"$0\" old; exec 3<old; rm old; /proc/self/fd/3 check --cases cases.toml {FEW} --out run");
    lab.program("sh", "-ec").arg(script).arg(crate::support::TEXGAUGE).exits(0);
}
