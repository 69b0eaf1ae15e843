//! The histogram of depths, curves, and the state graph.

use engine::search::distances;
use task::words::{counted, grouped};

use super::picture::svg;
use crate::look::rainbow;

/// Of a chart, on a large screen and on a phone.
pub const WIDTHS: [f64; 2] = [880.0, 320.0];
const GREY: &str = "#7b8190";
const SWEEPS: usize = 120;

pub fn histogram(depths: &[u64], width: f64) -> String {
    let (height, top, most) = (230.0, 22.0, depths.iter().copied().max().unwrap_or(1));
    let pitch = (width / depths.len() as f64).min(70.0);
    let every =
        [1, 2, 5, 10, 20, 50, 100, 1000].into_iter().find(|&every| pitch * every as f64 >= 26.0).unwrap_or(usize::MAX);
    let peak = depths.iter().position(|&count| count == most);
    let bar = |(depth, &count): (usize, &u64)| {
        let (middle, tall) = ((depth as f64 + 0.5) * pitch + 10.0, (count as f64 / most as f64 * height).max(1.5));
        let text = |y: f64, text: String| {
            format!("<text x=\"{middle:.1}\" y=\"{y:.1}\" font-size=\"12\" fill=\"{GREY}\">{text}</text>")
        };
        let has_room = grouped(most).len() as f64 * 6.6 < pitch || Some(depth) == peak;
        format!(
            "<rect x=\"{:.1}\" y=\"{:.1}\" width=\"{:.1}\" height=\"{tall:.1}\" rx=\"2\" fill=\"{}\"><title>{} at depth {depth}</title></rect>{}{}",
            middle - pitch * 0.43,
            top + height - tall,
            pitch * 0.86,
            shade(depth, depths.len()),
            counted(count, "board"),
            if has_room { text(top + height - tall - 6.0, grouped(count)) } else { String::new() },
            if depth % every == 0 { text(top + height + 18.0, depth.to_string()) } else { String::new() },
        )
    };
    svg(
        (pitch * depths.len() as f64 + 20.0, top + height + 26.0),
        "The boards at each depth",
        &depths.iter().enumerate().map(bar).collect::<String>(),
    )
}

/// A line through some values, each with a name under it. A point with a remark is ringed.
pub fn curve(title: &str, points: &[(String, Option<f64>, String)], width: f64) -> String {
    let (left, top, height) = (48.0, 30.0, 200.0);
    let most = points.iter().filter_map(|point| point.1).fold(f64::MIN_POSITIVE, f64::max);
    let rough = 10f64.powf((most / 5.0).log10().floor());
    let step = [1.0, 2.0, 5.0, 10.0].map(|it| it * rough).into_iter().find(|it| 5.0 * it >= most).unwrap_or(most);
    let (lines, pitch) = ((most / step).ceil(), (width - left) / points.len().max(1) as f64);
    let place =
        |index: usize, value: f64| (left + (index as f64 + 0.5) * pitch, top + height * (1.0 - value / (lines * step)));
    let text = |(x, y): (f64, f64), more: &str, text: &str| {
        format!("<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"12\" fill=\"{GREY}\"{more}>{}</text>", super::escape(text))
    };
    let mut body = text((0.0, 14.0), " text-anchor=\"start\"", title);
    for value in (0..=lines as usize).map(|line| line as f64 * step) {
        let (y, name) = (
            place(0, value).1,
            if most < 1e5 { format!("{}", (value * 1e3).round() / 1e3) } else { format!("{value:.1e}") },
        );
        body += &format!("<path d=\"M{left} {y:.1}H{width}\" stroke=\"{GREY}\" stroke-opacity=\"0.25\"/>");
        body += &text((left - 6.0, y + 4.0), " text-anchor=\"end\"", &name);
    }
    let places = || points.iter().enumerate().filter_map(|(index, point)| Some((place(index, point.1?), point)));
    let line = Vec::from_iter(places().map(|((x, y), _)| format!("{x:.1},{y:.1}"))).join(" ");
    body += &format!("<polyline points=\"{line}\" fill=\"none\" stroke=\"#7c6ff0\" stroke-width=\"2\"/>");
    for ((x, y), (name, value, remark)) in places() {
        let look = if remark.is_empty() { "r=\"3.5\"" } else { "r=\"6\" stroke=\"#e5484d\" stroke-width=\"3\"" };
        let title = super::escape(format!("{name}: {} {remark}", value.unwrap_or(0.0)).trim_end());
        body += &format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" fill=\"#7c6ff0\" {look}><title>{title}</title></circle>");
    }
    // Long names stand upright.
    let longest = 7.0 * points.iter().map(|point| point.0.chars().count()).max().unwrap_or(0) as f64;
    let is_upright = longest > pitch.max(28.0);
    for (index, (name, ..)) in
        points.iter().enumerate().step_by((if is_upright { 14.0 } else { longest + 8.0 } / pitch).ceil() as usize)
    {
        let (x, y) = (place(index, 0.0).0, top + height + if is_upright { 8.0 } else { 18.0 });
        let turn = format!(" text-anchor=\"end\" transform=\"rotate(-90 {x:.1} {y})\" dy=\"4\"");
        body += &text((x, y), if is_upright { &turn } else { "" }, name);
    }
    svg((width, top + height + if is_upright { longest + 12.0 } else { 26.0 }), title, &body)
}

/// From violet at depth 0 to red at the last.
fn shade(depth: usize, depths: usize) -> String {
    rainbow(1.0 - depth as f64 / (depths as f64 - 1.0).max(1.0))
}

/// Each board has its text, its depth and its neighbours. They are placed so that distances on the page
/// match those in the graph as well as they can (stress majorisation).
pub(super) fn state_graph(boards: &[(String, usize)], neighbours: &[Vec<usize>]) -> String {
    let count = boards.len();
    let far: Vec<Vec<u16>> =
        (0..count).map(|board| distances(count, [board], |board| neighbours[board].iter().copied())).collect();
    let deepest = boards.iter().map(|(_, depth)| *depth).max().unwrap_or(0);
    // Distances from boards that are far apart make a start with few folds.
    let mut random = fastrand::Rng::with_seed(0);
    let distance = |a: usize, b: usize| if far[a][b] == u16::MAX { deepest as f64 + 2.0 } else { f64::from(far[a][b]) };
    let furthest =
        |from: &[usize]| (0..count).max_by_key(|&board| from.iter().map(|&other| far[board][other]).min()).unwrap_or(0);
    let poles = [furthest(&[0]), furthest(&[0, furthest(&[0])])];
    let across = furthest(&[poles[1]]);
    let start = |board| {
        [distance(board, 0) - distance(board, poles[0]), distance(board, poles[1]) - distance(board, across)]
            .map(|far| far / 2.0 + random.f64())
    };
    let mut places: Vec<[f64; 2]> = (0..count).map(start).collect();
    for board in (0..count).cycle().take(if count > 1 { SWEEPS * count } else { 0 }) {
        let (mut sum, mut weights) = ([0.0; 2], 0.0);
        for other in (0..count).filter(|&other| other != board) {
            let (wanted, apart) =
                (distance(board, other), [0, 1].map(|axis| places[board][axis] - places[other][axis]));
            let (weight, stretch) =
                (1.0 / (wanted * wanted), wanted / (apart[0] * apart[0] + apart[1] * apart[1]).sqrt().max(1e-6));
            (sum, weights) = (
                [0, 1].map(|axis| sum[axis] + weight * (places[other][axis] + apart[axis] * stretch)),
                weights + weight,
            );
        }
        places[board] = sum.map(|sum| sum / weights);
    }
    let ends = |axis: usize| {
        places.iter().fold((f64::MAX, f64::MIN), |(low, high), place| (low.min(place[axis]), high.max(place[axis])))
    };
    let ((left, right), (top, bottom)) = (ends(0), ends(1));
    let scale = (680.0 / (right - left).max(bottom - top).max(1.0)).min(70.0 + count as f64);
    let point = |board: usize| (16.0 + (places[board][0] - left) * scale, 16.0 + (places[board][1] - top) * scale);
    let edge =
        |(a, b): (usize, usize)| format!("M{:.1} {:.1}L{:.1} {:.1}", point(a).0, point(a).1, point(b).0, point(b).1);
    let edges: String = (0..count)
        .flat_map(|a| neighbours[a].iter().filter(move |&&b| b > a).map(move |&b| (a, b)))
        .map(edge)
        .collect();
    let node = |(board, (text, depth)): (usize, &(String, usize))| {
        let (radius, (x, y)) =
            ((70.0 / (count as f64).sqrt()).clamp(3.5, 8.0) + if *depth == 0 { 4.0 } else { 0.0 }, point(board));
        let (fill, text) = (shade(*depth, deepest + 1), super::escape(text));
        format!(
            "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\" fill=\"{fill}\" stroke=\"#1f243099\"><title>{text}: depth {depth}</title></circle>"
        )
    };
    let body = format!(
        "<path d=\"{edges}\" stroke=\"{GREY}\" stroke-opacity=\"0.45\"/>{}",
        boards.iter().enumerate().rev().map(node).collect::<String>()
    );
    svg((32.0 + (right - left) * scale, 32.0 + (bottom - top) * scale), "The boards, and the moves between them", &body)
}
