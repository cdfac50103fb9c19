//! Causes, the report and comparisons, from real runs. The page is opened in headless Chromium.

use base64::Engine;
use serde_json::{Value, json};
use texgauge::record::{CauseRow, CheckRow, Status, TimingRow, Writer};

use crate::support::Lab;

/// What `page_probe.js` sees of a page, at a width and in Blink's colour scheme (0 is dark, 1 is light).
fn browse(lab: &Lab, page: &str, width: u32, scheme: u32) -> Value {
    lab.write("probed.html", format!("{}<script>{}</script>", lab.read(page), include_str!("page_probe.js")));
    // Chromium refuses to start as root with its sandbox on.
    let root = lab.program("id", "-u").exits(0).stdout.trim() == "0";
    let flags = format!(
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
         --disable-component-update --disable-sync --user-data-dir=profile --window-size={width},900 \
         --blink-settings=preferredColorScheme={scheme} {} --dump-dom",
        if root { "--no-sandbox" } else { "" }
    );
    let browser = std::env::var("CHROMIUM").unwrap_or("chromium".into());
    let dom = lab.program(browser, &flags).arg(lab.path("probed.html")).exits(0).stdout;
    let title = dom.split_once("<title>").unwrap().1.split_once("</title>").unwrap().0;
    serde_json::from_slice(&base64::prelude::BASE64_STANDARD.decode(title).expect("the probe ran")).unwrap()
}

#[test]
fn the_page_works_in_a_browser_and_keeps_markup_as_text() {
    let lab = Lab::small();
    lab.check("r", "").fault("wrong-texel,markup-renderer").exits(1);
    let renderer = lab.run("r").manifest.renderer().to_owned();
    assert!(renderer.contains("<script>") && lab.read("r/summary.md").contains(&format!("`` {renderer} ``")));

    let (wide, narrow) = (browse(&lab, "r/report.html", 1300, 1), browse(&lab, "r/report.html", 500, 0));
    assert_ne!(wide["background"], narrow["background"]);
    for seen in [wide, narrow] {
        let heading = seen["heading"].as_str().unwrap();
        assert!(heading.contains("16 failures from 1 cause") && heading.contains(&renderer), "{heading}");
        assert!(seen["cause"].as_str().unwrap().starts_with("16 cases: format=rgba8 and offset=1x1"), "{seen}");
        let counts = ["pictures", "outlines", "scripts", "fetched", "first"].map(|key| seen[key].as_u64().unwrap());
        assert_eq!((counts, &seen["sideways"]), ([3, 6, 2, 0, 25], &json!(false)));
        assert_eq!(seen["marks"], json!(["rgba8!", "rg8✓", "r8✓"]));
        let mut ids = seen["ascending"].as_array().unwrap().clone();
        assert!(ids.len() == 8 && ids.iter().all(|id| id.as_str().unwrap().contains("size=13x7")), "{ids:?}");
        ids.reverse();
        assert_eq!(json!(ids), seen["descending"]);
    }
}

#[test]
fn two_faults_are_two_causes_and_the_report_is_rebuilt_without_a_driver() {
    let lab = Lab::new();
    let suite = "api = 'gl'\nformat = ['rgba8', 'r8']\nsize = ['9x9', '7x5']\nlevel = [0, 1]\noffset = ['0x0', '1x1']\nalignment = '*'";
    lab.write("cases.toml", format!("[suite.s]\n{suite}\nerror = ['none', 'x_beyond']"));
    lab.check("r", "").fault("wrong-texel,wrong-error").exits(1).says("format=rgba8 and error=x_beyond: wrong error");
    let causes: Vec<CauseRow> = lab.run("r").table().unwrap();
    let causes: Vec<_> = causes.iter().map(|cause| (cause.cause.as_str(), cause.cases)).collect();
    assert_eq!(causes, [("format=rgba8 and error=x_beyond", 32), ("format=rgba8 and offset=1x1", 16)]);

    let files = ["r/report.html", "r/summary.md", "r/causes.csv"];
    let written = files.map(|file| lab.read(file));
    files.iter().for_each(|file| std::fs::remove_file(lab.path(file)).unwrap());
    lab.texgauge("report r").env("__EGL_VENDOR_LIBRARY_FILENAMES", "none").exits(0);
    assert!(files.map(|file| lab.read(file)) == written);

    let rerun = written[0].split_once(">texgauge check ").unwrap().1.split_once('<').unwrap().0;
    lab.texgauge(&format!("check {rerun} --out again"))
        .env("TEXGAUGE_FAULT", "wrong-error")
        .exits(1)
        .says("wrong error");
    lab.texgauge("report nowhere").exits(2).says("is not a run");
}

/// Gives a run these rows in place of its own.
fn rewrite<R: texgauge::record::Row>(lab: &Lab, run: &str, rows: impl IntoIterator<Item = R>) {
    let mut writer = Writer::reopen(&lab.path(run)).unwrap();
    let mut table = writer.table().unwrap();
    rows.into_iter().for_each(|row| table.write(&row).unwrap());
    writer.close(table).unwrap();
}

fn timing(axes: &str, ns: f64) -> TimingRow {
    let id = format!("t/api=gl/format=rgba8/target=2d/{axes}/phase=usable");
    TimingRow { id, bytes: 4096, median_ns: ns, low_ns: ns * 0.99, high_ns: ns * 1.01, ..TimingRow::default() }
}

#[test]
fn the_page_stays_under_five_megabytes_whatever_the_run_holds() {
    let lab = Lab::small();
    lab.check("r", "--filter format=r8").exits(0);
    let markup = "<&>".repeat(200);
    let rows = (0..1200).map(|n| CheckRow {
        id: format!("s/api=gl/format=f{}{markup}/target=t{}", n % 100, n % 23),
        status: [Status::Fail, Status::Skip, Status::Pass][n % 3],
        detail: format!("{}{markup}: {n}{markup}", n % 4),
    });
    rewrite(&lab, "r", rows);
    lab.texgauge("report r").exits(0);
    let page = lab.read("r/report.html");
    assert!(page.len() < 5_000_000 && page.contains("rows fit here") && !page.contains("<&>"), "{} bytes", page.len());
}

#[test]
fn compare_shows_support_verdicts_and_speed_and_never_gates() {
    let lab = Lab::small();
    lab.write("cases.toml", lab.read("cases.toml") + "[suite.blocks]\napi = 'gl'\nformat = 'astc_4x4'");
    lab.check("stock", "").exits(0);
    lab.check("patched", "").fault("wrong-texel,hide-astc").exits(1);
    for (run, ring) in [("stock", 500.0), ("patched", 2000.0)] {
        let sizes = ["16x16", "32x32"].map(|size| format!("size={size}"));
        rewrite(
            &lab,
            run,
            sizes.iter().flat_map(|size| [timing(size, 1000.0), timing(&format!("{size}/strategy=ring"), ring)]),
        );
    }
    lab.texgauge("compare stock patched --out c").exits(0).says("Verdicts differ on 16 of the 97 cases");

    let summary = lab.read("c/summary.md");
    for row in [
        "| ASTC formats | all | none |",
        "| `format=rgba8 and offset=1x1` | ",
        " | 16 pass | 16 fail |",
        "| patched |  |  | 2x over 4 timings |",
        "| `api=gl format=rgba8 size=16x16` | 500 ns, ring | 1 µs, client |",
    ] {
        assert!(summary.contains(row), "no `{row}` in\n{summary}");
    }
    let changes = lab.read("c/changes.csv");
    let slower: Vec<_> = changes.lines().filter(|line| line.ends_with(",regressed,patched")).collect();
    assert!(slower.len() == 2 && slower.iter().all(|line| line.contains("ring/phase=usable,300.00,")), "{changes}");
    assert!(lab.read("c/report.html").contains("data:image/svg+xml"));

    lab.texgauge("compare stock patched --out stock").exits(2).says("holds a run");
    lab.texgauge("compare stock").exits(2);
    lab.check("other", "--id small/api=gl/format=r8/target=3d/size=4x4").exits(0);
    lab.texgauge("compare stock other --out d").exits(3).says("no case and no timing in common");
}
