//! `gate` and `history`, on nights whose timings are made up so that the verdicts are certain.

use texgauge::record::{CheckRow, Identity, Manifest, Plan, ShiftRow, Status, TimingRow, Writer};

use crate::support::{Call, Lab};

const BC7: &str = "t/api=gl/format=bc7/target=2d/size=4x4/phase=call";
const R8: &str = "t/api=gl/format=r8/target=2d/size=4x4/phase=call";
const CASE: &str = "c/api=gl/format=r8/target=2d/size=4x4";

#[derive(Clone, Copy)]
struct Night {
    bc7: Option<f64>,
    r8: f64,
    /// Each end of an interval is this factor from its median.
    spread: f64,
    case: Status,
    testbed: &'static str,
    /// Part of both the renderer and the version.
    release: &'static str,
    complete: bool,
}

const USUAL: Night = Night {
    bc7: Some(1000.0),
    r8: 500.0,
    spread: 1.02,
    case: Status::Pass,
    testbed: "rig",
    release: "1.0",
    complete: true,
};
const SLOW: Night = Night { bc7: Some(1300.0), ..USUAL };

/// Writes `nights/1`, `nights/2` and so on, a day apart.
fn nights(nights: &[Night]) -> Lab {
    let lab = Lab::new();
    for (number, night) in (1..).zip(nights) {
        let [renderer, version] = ["GPU (LLVM _)", "4.6 Mesa _"].map(|text| text.replace('_', night.release));
        let plan = Some(Plan { cases: 1, digest: 0 });
        let manifest = Manifest {
            started: chrono::DateTime::from_timestamp(number * 86_400, 0).unwrap(),
            contexts: [("gl".into(), Identity { renderer, version, ..Identity::default() })].into(),
            testbed: night.testbed.into(),
            complete: night.complete,
            checks: plan,
            timings: plan,
            ..Manifest::begin(1)
        };
        let mut writer = Writer::create(&lab.path(&format!("nights/{number}")), manifest).unwrap();
        let (mut checks, mut timings) = (writer.table().unwrap(), writer.table().unwrap());
        checks.write(&CheckRow { id: CASE.into(), status: night.case, detail: String::new() }).unwrap();
        for (id, ns) in night.bc7.map(|ns| (BC7, ns)).into_iter().chain([(R8, night.r8)]) {
            let (low_ns, high_ns) = (ns / night.spread, ns * night.spread);
            timings
                .write(&TimingRow { id: id.into(), bytes: 16, median_ns: ns, low_ns, high_ns, ..TimingRow::default() })
                .unwrap();
        }
        writer.close(checks).and_then(|()| writer.close(timings)).unwrap();
    }
    lab
}

fn gate(lab: &Lab, night: usize, words: &str) -> Call {
    lab.texgauge(&format!("gate nights/{night} --against nights {words}"))
}

#[test]
fn few_earlier_nights_and_noisy_timings_are_pointed_out() {
    gate(&nights(&[USUAL, SLOW]), 2, "").exits(1).says("Fewer than 5 earlier runs");
    gate(&nights(&[USUAL, Night { spread: 2.0, ..USUAL }]), 2, "").exits(3).says("too noisy to decide, so");
}

#[test]
fn a_regression_is_red_until_it_is_fixed() {
    let lab = nights(&[USUAL, USUAL, SLOW, SLOW, SLOW, SLOW, USUAL]);
    gate(&lab, 1, "").exits(3).says("no complete earlier run");
    gate(&lab, 2, "").exits(0).says("2 unchanged");
    gate(&lab, 3, "").exits(1).says("+30.0% (+").says(BC7).says("1 timing: format=bc7");
    assert!(lab.read("nights/3/changes.csv").contains(&format!("{BC7},30.00,")));
    gate(&lab, 3, "--threshold 40").exits(0);
    gate(&lab, 6, "").exits(1);
    gate(&lab, 7, "").exits(0);
    lab.texgauge("gate nights/6 --against nights/5 --out elsewhere").exits(0);
    assert!(lab.read("elsewhere/changes.csv").contains("unchanged"));
}

#[test]
fn a_slowdown_of_everything_is_red_until_each_part_is_accepted() {
    let all = Night { r8: 650.0, release: "1.1", ..SLOW };
    let lab = nights(&[USUAL, all, all, all]);
    gate(&lab, 2, "").exits(1).says("2 regressed").says("4.6 Mesa 1.0 -> 4.6 Mesa 1.1");
    gate(&lab, 2, "--accept meant --filter format=bc7").exits(1).says("Accepted: 1");
    gate(&lab, 3, "").exits(1).says("1 regressed");
    gate(&lab, 3, "--accept meant").exits(0);
    gate(&lab, 3, "").exits(0);
    gate(&lab, 4, "").exits(0).says("2 unchanged");
}

#[test]
fn a_vanished_timing_and_a_lost_pass_are_findings() {
    let (untimed, skipped) = (Night { bc7: None, ..USUAL }, Night { case: Status::Skip, ..USUAL });
    let lab = nights(&[USUAL, untimed, skipped, skipped, skipped]);
    gate(&lab, 2, "").exits(1).says("timed before, now not").says(BC7);
    gate(&lab, 4, "").exits(1).says("passed before, now skip").says(CASE);
    gate(&lab, 4, "--accept dropped").exits(0);
    gate(&lab, 5, "").exits(0);
}

#[test]
fn without_evidence_the_gate_does_not_pass() {
    let lab = nights(&[
        USUAL,
        Night { testbed: "other", ..USUAL },
        Night { complete: false, ..USUAL },
        Night { spread: 2.0, ..USUAL },
    ]);
    gate(&lab, 2, "").exits(3).says("testbed other");
    gate(&lab, 3, "").exits(3).says("incomplete");
    gate(&lab, 3, "--accept anyway").exits(3);
    gate(&lab, 4, "").exits(3).says("2 inconclusive");
    gate(&lab, 4, "--threshold nan").exits(2);
    lab.texgauge("gate nights/4 --against nowhere").exits(2).says("nowhere");
}

#[test]
fn a_damaged_night_is_named_and_the_others_still_count() {
    let lab = nights(&[USUAL, USUAL, USUAL, SLOW]);
    lab.write("nights/2/timings.csv", lab.read("nights/2/timings.csv").replace("1000.0", "-1"));
    gate(&lab, 3, "").exits(2).says("nights/2/timings.csv:2").says("2 unchanged");
    gate(&lab, 4, "").exits(1);
    lab.texgauge("history nights").exits(2).says("3 runs");
}

#[test]
fn history_finds_the_night_and_the_version_of_a_step_and_also_drift() {
    let night = |number: i32| Night {
        r8: 500.0 * 1.01f64.powi(number),
        ..if number <= 12 { USUAL } else { Night { release: "1.1", ..SLOW } }
    };
    let other = Night { testbed: "other", bc7: Some(9e6), ..USUAL };
    let lab = nights(&(1..=30).map(night).chain([other]).collect::<Vec<_>>());
    let output = lab.texgauge("history nights --out nights/1").exits(0);
    output.says("Step on 1970-01-14").says("driver version: 4.6 Mesa 1.0 -> 4.6 Mesa 1.1").says("testbed other: 1 run");
    let rows: Vec<ShiftRow> = lab.run("nights/1").table().unwrap();
    let of = |id| {
        Vec::from_iter(
            rows.iter().filter(|row| row.id == id).map(|row| (&*row.kind, &*row.to_run, row.change_percent.round())),
        )
    };
    assert_eq!([of(BC7), of(R8)], [[("step", "nights/13", 30.0)], [("drift", "nights/30", 33.0)]]);
    assert_eq!(lab.path("nights/1/plots").read_dir().unwrap().count(), 6);
    lab.texgauge("history nights --filter format=bc1").exits(3);
}
