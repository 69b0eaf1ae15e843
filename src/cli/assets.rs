//! The front end, which is part of the binary.

pub(super) const SITE: &str = "site.json";

pub(super) struct Asset {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! assets {
    ($($name:literal),*) => {
        &[$(Asset { name: $name, text: include_str!(concat!("../../web/app/", $name)) }),*]
    };
}

pub(super) const ASSETS: &[Asset] = assets![
    "advisor.js",
    "board.css",
    "board.js",
    "carrying.js",
    "collection.js",
    "dom.js",
    "draft.js",
    "drawing.js",
    "editor.js",
    "engine.js",
    "entering.js",
    "gallery.css",
    "gallery.js",
    "game-page.js",
    "game-view.js",
    "game.css",
    "game.js",
    "icon.svg",
    "index.html",
    "input.js",
    "links.js",
    "main.js",
    "measures.js",
    "motion.js",
    "notation.js",
    "page.css",
    "painter.js",
    "patterns.js",
    "preview.js",
    "progress.js",
    "settings.js",
    "solid-board.js",
    "solid-drawing.js",
    "solid-input.js",
    "space.js",
    "status.js",
    "worker.js",
    "workshop.css",
    "workshop.js"
];

pub(super) fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("json") => "application/json",
        _ => "text/plain; charset=utf-8",
    }
}
