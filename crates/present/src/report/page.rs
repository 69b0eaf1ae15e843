//! The frame of the page, and its parts. Whatever is given to it as text is escaped here.

use base64::Engine;

use super::escape;

pub struct Report {
    pub page: String,
    /// The name of a file, and the drawing.
    pub drawings: Vec<(String, String)>,
}

const FOOTER: &str = "<footer>Made by movespace ";

impl Report {
    pub fn is_one(text: &str) -> bool {
        text.contains(FOOTER)
    }
}

/// Markup, as against text.
#[derive(Default)]
pub(super) struct Html(String);

impl FromIterator<Html> for Html {
    fn from_iter<Parts: IntoIterator<Item = Html>>(parts: Parts) -> Self {
        Self(parts.into_iter().map(|part| part.0).collect())
    }
}

pub(super) fn paragraph(text: &str) -> Html {
    Html(format!("<p>{}</p>", escape(text)))
}

pub(super) fn code(text: &str) -> Html {
    Html(format!("<p><code>{}</code></p>", escape(text)))
}

pub(super) fn row(figures: impl IntoIterator<Item = Html>) -> Html {
    Html(format!("<div class=\"row\">{}</div>", Html::from_iter(figures).0))
}

pub(super) fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Html {
    let cells = |tag: &str, texts: &[String]| {
        format!("<tr>{}</tr>", texts.iter().map(|text| format!("<{tag}>{}</{tag}>", escape(text))).collect::<String>())
    };
    let head = cells("th", &headings.iter().map(|&heading| heading.to_owned()).collect::<Vec<_>>());
    Html(format!(
        "<table><thead>{head}</thead><tbody>{}</tbody></table>",
        rows.into_iter().map(|texts| cells("td", &texts)).collect::<String>()
    ))
}

fn save_link(file: &str, kind: &str, contents: &str) -> String {
    let data = base64::engine::general_purpose::STANDARD.encode(contents);
    format!("<a download=\"{file}\" href=\"data:{kind};base64,{data}\" title=\"Save as {file}\">save</a>")
}

#[derive(Default)]
pub(super) struct Page {
    /// A figure, and what it is of.
    pub headlines: Vec<(String, &'static str)>,
    sections: String,
    drawings: Vec<(String, String)>,
}

impl Page {
    pub fn section(&mut self, heading: &str, parts: impl IntoIterator<Item = Html>) {
        self.sections += &format!("<section><h2>{}</h2>{}</section>\n", escape(heading), Html::from_iter(parts).0);
    }

    /// `file` is the product's own word. The drawing is shown `width` wide, if that is given.
    pub fn figure(&mut self, file: &str, caption: &str, width: Option<f64>, drawing: String) -> Html {
        let style = width.map_or(String::new(), |width| format!(" style=\"width:{width:.0}px\""));
        Html(format!("<figure{style}>{drawing}{}</figure>", self.caption(file, caption, &drawing)))
    }

    /// Shrunk to a phone, its writing would be too small. So it is drawn at two widths, of which one is shown.
    pub fn chart(&mut self, file: &str, caption: &str, draw: impl Fn(f64) -> String) -> Html {
        let [wide, narrow] = super::WIDTHS.map(draw);
        Html(format!("<figure class=\"chart\">{wide}{narrow}{}</figure>", self.caption(file, caption, &wide)))
    }

    fn caption(&mut self, file: &str, caption: &str, drawing: &str) -> String {
        let file = format!("{file}.svg");
        let link = save_link(&file, "image/svg+xml", drawing);
        self.drawings.push((file, drawing.into()));
        format!("<figcaption>{}{link}</figcaption>", escape(caption))
    }

    pub fn finish(self, title: &str, subtitle: &str, source: &str) -> Report {
        let headline =
            |(figure, meaning): &(String, &str)| format!("<div><dt>{meaning}</dt><dd>{}</dd></div>", escape(figure));
        let lower = title.to_lowercase();
        let mut words =
            Vec::from_iter(lower.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).take(8));
        words.extend(words.is_empty().then_some("puzzle"));
        let page = format!(
            "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <title>{title}</title><style>\n{}</style></head>\n<body><header><h1>{title}</h1>{}<dl>{}</dl></header>\n<main>{}\
             <section><details><summary>The file</summary>{}<pre>{}</pre></details></section></main>\n\
             {FOOTER}{}</footer></body></html>\n",
            include_str!("page.css"),
            paragraph(subtitle).0,
            self.headlines.iter().map(headline).collect::<String>(),
            self.sections,
            save_link(&format!("{}.toml", words.join("-")), "application/toml", source),
            escape(source),
            env!("CARGO_PKG_VERSION"),
            title = escape(title),
        );
        Report { page, drawings: self.drawings }
    }
}
