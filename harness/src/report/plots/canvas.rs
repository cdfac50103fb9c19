//! What all plots share: the heading, the frame, colours, markers and the legend.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::Plot;
use super::axis::Axis;

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Axis, Axis>>;
pub type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

pub const WIDTH: u32 = 960;
const HEADING: u32 = 58;
pub const INK: RGBColor = RGBColor(34, 34, 34);
pub const GREY: RGBColor = RGBColor(105, 105, 105);

/// Okabe and Ito's colours, which stay apart under every common colour blindness, with Tol's wine in place of the
/// yellow that white hides.
pub const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(136, 34, 85),
];

/// Outlines, so that colour is never all that tells lines apart. They shift by one when the colours start over.
const MARKERS: [&[(i32, i32)]; 8] = [
    &[(-4, -2), (-2, -4), (2, -4), (4, -2), (4, 2), (2, 4), (-2, 4), (-4, 2)],
    &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
    &[(0, -5), (5, 4), (-5, 4)],
    &[(0, -6), (5, 0), (0, 6), (-5, 0)],
    &[(0, 5), (5, -4), (-5, -4)],
    &[(-5, -5), (5, 5), (5, -5), (-5, 5)],
    &[(5, 0), (-4, 5), (-4, -5)],
    &[(-5, 0), (4, 5), (4, -5)],
];

pub fn colour(series: usize) -> RGBColor {
    COLOURS[series % COLOURS.len()]
}

pub fn marker(series: usize) -> Polygon<(i32, i32)> {
    Polygon::new(MARKERS[(series + series / COLOURS.len()) % MARKERS.len()], colour(series).filled())
}

pub fn font(size: u32, colour: &RGBColor, across: HPos) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(colour).pos(Pos::new(across, VPos::Center))
}

/// `text` without what XML forbids, and cut to `most` characters. plotters escapes markup itself.
pub fn fit(text: &str, most: usize) -> String {
    let allowed = text.chars().map(|c| if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') { ' ' } else { c });
    if text.chars().count() <= most { allowed.collect() } else { allowed.take(most - 1).chain(['…']).collect() }
}

/// A plot whose `body` is drawn under its title and caption.
pub fn plot(kind: &str, title: &str, caption: &str, height: u32, body: impl FnOnce(&Area) -> Drawn) -> Plot {
    let mut svg = String::new();
    let draw = |root: Area| {
        root.fill(&WHITE)?;
        root.draw_text(&fit(title, 104), &font(20, &INK, HPos::Left), (14, 20))?;
        root.draw_text(&fit(caption, 150), &font(15, &GREY, HPos::Left), (14, 43))?;
        body(&root.margin(HEADING, 0, 0, 0))?;
        root.present()
    };
    draw(SVGBackend::with_string(&mut svg, (WIDTH, HEADING + height)).into_drawing_area())
        .expect("drawing into a String cannot fail");
    // The words are for people, and the hash keeps apart titles that differ only in what was left out.
    let words = crate::words::slug(title.rsplit(": ").next().unwrap_or_default());
    let name = format!("{kind}-{words:.70}-{:04x}", crate::random::hash(title) >> 48);
    Plot { name, title: title.to_owned(), svg }
}

/// A frame with a grid. `left` is the room for the labels of `y`; with none they are left out.
pub fn chart<'a, 'b>(area: &'a Area<'b>, x: (&Axis, &str), y: (&Axis, &str), left: u32) -> Drawn<Chart<'a, 'b>> {
    let mut chart = ChartBuilder::on(area)
        .margin_left(8)
        .margin_right(16)
        .x_label_area_size(44)
        .y_label_area_size(left)
        .build_cartesian_2d(x.0.clone(), y.0.clone())?;
    let text = ("sans-serif", 15).into_font().color(&INK);
    let mut mesh = chart.configure_mesh();
    mesh.bold_line_style(RGBColor(226, 226, 226)).axis_style(GREY).label_style(text.clone()).axis_desc_style(text);
    mesh.x_desc(x.1).y_desc(y.1).draw()?;
    Ok(chart)
}

/// A row of entries, wrapped to the plot's width. An entry without a series is the dashed control.
pub struct Legend(Vec<((i32, i32), Option<usize>, String)>);

impl Legend {
    const ROW: i32 = 20;

    pub fn new<'a>(entries: impl IntoIterator<Item = (Option<usize>, &'a str)>) -> Self {
        let (mut x, mut y) = (20, Self::ROW / 2);
        let place = |(series, label)| {
            let label = fit(label, 60);
            let width = 54 + 7 * label.chars().count() as i32;
            if x + width > WIDTH as i32 {
                (x, y) = (20, y + Self::ROW);
            }
            x += width;
            ((x - width, y), series, label)
        };
        Self(entries.into_iter().map(place).collect())
    }

    pub fn height(&self) -> u32 {
        self.0.last().map_or(0, |entry| (entry.0.1 + Self::ROW) as u32)
    }

    pub fn draw(&self, area: &Area) -> Drawn {
        self.0.iter().try_for_each(|&((x, y), series, ref label)| {
            let line = [(x, y), (x + 28, y)];
            if let Some(series) = series {
                area.draw(&PathElement::new(line, colour(series).stroke_width(2)))?;
                area.draw(&(EmptyElement::at((x + 14, y)) + marker(series)))?;
            } else {
                area.draw(&plotters::element::DashedPathElement::new(line, 6, 4, GREY.stroke_width(2)))?;
            }
            area.draw_text(label, &font(15, &INK, HPos::Left), (x + 34, y))
        })
    }
}
